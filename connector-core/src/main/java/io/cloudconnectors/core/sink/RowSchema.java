package io.cloudconnectors.core.sink;

import io.cloudconnectors.core.state.StateInput;
import io.cloudconnectors.core.state.StateOutput;
import io.cloudconnectors.core.value.Field;
import io.cloudconnectors.core.value.FieldType;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * The fields that an upstream table's rows have now, and what its schema changes have left behind.
 */
@Value
@SuppressWarnings("serial") // Its collections are the JDK's, which are serializable.
public class RowSchema implements Serializable {
  private static final long serialVersionUID = 1L;

  /** How many changes the job has followed. */
  int version;

  List<Field> fields;

  /**
   * The fields that were dropped or renamed, as they last were. The target may still hold their
   * values.
   */
  List<Field> retired;

  /** The present name of each renamed field, by its former ones. */
  Map<String, String> renamed;

  public static RowSchema of(List<Field> fields) {
    return new RowSchema(0, fields, Collections.emptyList(), Collections.emptyMap());
  }

  public RowSchema after(List<ColumnChange> changes) {
    List<Field> next = new ArrayList<>(fields);
    Map<String, String> names = new TreeMap<>(renamed);
    for (ColumnChange change : changes) {
      change.applyTo(next);
      String newName = change.newName();
      if (newName == null) {
        names.values().removeIf(change.name()::equals);
      } else if (!newName.equals(change.name())) {
        names.replaceAll((former, present) -> present.equals(change.name()) ? newName : present);
        names.put(change.name(), newName);
      }
    }
    List<String> present = Field.names(next);
    names.keySet().removeAll(present);
    return new RowSchema(
        version + 1,
        next,
        Stream.concat(retired.stream(), fields.stream())
            .filter(field -> !present.contains(field.name()))
            .collect(Collectors.toList()),
        names);
  }

  /**
   * The type of what the target may hold under this name; null if the job has written nothing
   * there.
   */
  public @Nullable FieldType storedType(String name) {
    return Stream.concat(fields.stream(), retired.stream())
        .filter(field -> field.name().equals(name))
        .map(Field::type)
        .findFirst()
        .orElse(null);
  }

  public static void write(StateOutput out, RowSchema schema) throws IOException {
    out.writeInt(schema.version);
    FieldType.writeFields(out, schema.fields);
    FieldType.writeFields(out, schema.retired);
    out.writeNames(schema.renamed.keySet());
    out.writeNames(schema.renamed.values());
  }

  public static RowSchema read(StateInput in) throws IOException {
    RowSchema schema =
        new RowSchema(
            in.readInt(), FieldType.readFields(in), FieldType.readFields(in), new TreeMap<>());
    Iterator<String> former = in.readNames().iterator();
    in.readNames().forEach(present -> schema.renamed.put(former.next(), present));
    return schema;
  }
}
