package io.cloudconnectors.core.value;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.Value;

/** A named member of a row. */
@Value
public class Field implements Serializable {
  private static final long serialVersionUID = 1L;

  String name;
  FieldType type;

  /**
   * Finds the field that an option names: by its exact name, or else by the only name that differs
   * from it in letter case alone. Gives -1 if there is none.
   */
  public static int indexOf(List<Field> fields, String name) {
    int[] alike =
        IntStream.range(0, fields.size())
            .filter(i -> fields.get(i).name.equalsIgnoreCase(name))
            .toArray();
    return alike.length == 1 ? alike[0] : names(fields).indexOf(name);
  }

  public static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).collect(Collectors.toList());
  }
}
