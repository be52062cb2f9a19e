package io.cloudconnectors.bigtable.sink;

import com.google.api.gax.rpc.AlreadyExistsException;
import com.google.bigtable.admin.v2.ColumnFamily;
import com.google.bigtable.admin.v2.DropRowRangeRequest;
import com.google.bigtable.admin.v2.ModifyColumnFamiliesRequest.Modification;
import com.google.bigtable.admin.v2.Table;
import com.google.bigtable.v2.ReadRowsRequest;
import com.google.bigtable.v2.ReadRowsResponse;
import com.google.bigtable.v2.RowFilter;
import io.cloudconnectors.bigtable.client.Responses;
import io.cloudconnectors.bigtable.client.RoutingCookies;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.bigtable.codec.Column;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.Excerpt;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.sink.RowSchema;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.value.FieldType;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** The save modes' calls to Bigtable. */
@RequiredArgsConstructor
final class BigtableAdmin implements TableAdmin {
  private final BigtableSinkSettings settings;
  private final TableClient client;

  @Override
  public Presence presence() {
    return client.describe().presence();
  }

  @Override
  public void create() {
    if (!client.address().view().isEmpty()) {
      throw ConnectorException.invalidJob(
          client.address().name() + " does not exist, and so neither does authorized_view_id");
    }
    create(settings.familiesToCreate(TableDefinition.MISSING), TableDefinition.MISSING);
  }

  private void create(Set<String> families, TableDefinition replaced) {
    Table.Builder table = Table.newBuilder();
    families.forEach(
        family -> table.putColumnFamilies(family, settings.newFamilies().define(family, replaced)));
    client.administer(
        "create",
        "bigtable.tables.create",
        admin -> {
          try {
            return admin.createTable(
                client.address().instance(), client.address().id(), table.build());
          } catch (AlreadyExistsException byAnotherJob) {
            addMissingParts();
            return byAnotherJob;
          }
        });
  }

  @Override
  public void addMissingParts() {
    TableDefinition definition = client.describe();
    addFamilies(settings.familiesToCreate(definition), definition);
  }

  @Override
  public void follow(RowSchema before, boolean mayAdd) {
    TableDefinition definition = client.describe();
    for (Column column :
        settings.cells() == null
            ? settings.layout().columns(definition)
            : Collections.<Column>emptyList()) {
      FieldType stored =
          column.member() == Column.WHOLE ? before.storedType(column.origin()) : null;
      if (stored != null && !settings.encoding().canMix(column, stored)) {
        throw new BadValueException(
            "the binary cells of "
                + Excerpt.of(column.origin())
                + " would be a mix of "
                + stored
                + " and "
                + column.type()
                + "; load the table afresh with data_save_mode = DROP_DATA, and with cell_encoding = text to follow such changes");
      }
    }
    if (mayAdd) {
      addFamilies(settings.familiesToCreate(definition), definition);
    }
  }

  /**
   * Adds in one change those of the families that the table lacked when it was described, and
   * returns what it has then.
   */
  TableDefinition addFamilies(Set<String> wanted, TableDefinition described) {
    AtomicBoolean stale = new AtomicBoolean();
    return client
        .address()
        .retries()
        .call(
            "add the column families "
                + described.lacking(wanted)
                + " to "
                + client.address().name(),
            () -> addOnce(wanted, stale.getAndSet(true) ? client.describe() : described));
  }

  private TableDefinition addOnce(Set<String> wanted, TableDefinition table) throws IOException {
    Set<String> lacking = table.lacking(wanted);
    if (lacking.isEmpty()) {
      return table;
    }
    List<Modification> creations =
        lacking.stream()
            .map(family ->
                Modification.newBuilder()
                    .setId(family)
                    .setCreate(settings.newFamilies().define(family, TableDefinition.MISSING))
                    .build())
            .collect(Collectors.toList());
    try {
      return TableDefinition.of(
          client.attempt(
              "bigtable.tables.update",
              admin -> admin.modifyColumnFamilies(client.address().path(), creations)));
    } catch (ServiceFailure failure) {
      boolean lostARace = !failure.mayPass() && !client.describe().lacking(wanted).equals(lacking);
      throw lostARace ? failure.as(ServiceFailure.Kind.TRANSIENT) : failure;
    }
  }

  /** The families are planned first, so a ROW field that stood for one still does. */
  @Override
  public void recreate() {
    TableDefinition replaced = client.describe();
    Set<String> families = familiesInPlaceOf(settings, replaced);
    client.drop();
    create(families, replaced);
  }

  private static Set<String> familiesInPlaceOf(
      BigtableSinkSettings settings, TableDefinition replaced) {
    settings.refuseAggregates(replaced);
    Set<String> families = new TreeSet<>(settings.familiesToCreate(replaced));
    if (settings.cells() != null) {
      // A family that is added only at its first cell would no longer know its rule.
      families.addAll(replaced.families());
    }
    return families;
  }

  /** The table as the save modes would leave it. */
  static TableDefinition planned(
      BigtableSinkSettings settings, TableDefinition present, boolean asNew) {
    Map<String, ColumnFamily> families = new TreeMap<>();
    if (asNew) {
      familiesInPlaceOf(settings, present)
          .forEach(family -> families.put(family, settings.newFamilies().define(family, present)));
      return new TableDefinition(Presence.PRESENT, families, TableDefinition.MILLISECOND);
    }
    families.putAll(present.columnFamilies());
    if (settings.pipeline().mayCreate()) {
      present
          .lacking(settings.familiesToCreate(present))
          .forEach(
              family -> families.put(family, settings.newFamilies().inEffect(family, present)));
    }
    return new TableDefinition(present.presence(), families, present.granularity());
  }

  @Override
  public boolean hasRows() {
    RoutingCookies cookies = new RoutingCookies();
    return client
        .address()
        .retries()
        .call("read " + client.address().name(), () -> readsAnyRow(cookies));
  }

  private boolean readsAnyRow(RoutingCookies cookies) throws IOException {
    Responses call =
        client.readRows(
            ReadRowsRequest.newBuilder()
                .setRowsLimit(1)
                .setFilter(RowFilter.newBuilder().setStripValueTransformer(true)),
            cookies);
    boolean found = false;
    for (byte[] response = client.next(call); response != null; response = client.next(call)) {
      found |=
          ReadRowsResponse.parseFrom(response).getChunksList().stream()
              .anyMatch(ReadRowsResponse.CellChunk::getCommitRow);
    }
    return found;
  }

  @Override
  public void deleteRows(BulkWriter writer) {
    DropRowRangeRequest request =
        DropRowRangeRequest.newBuilder()
            .setName(client.address().path())
            .setDeleteAllDataFromTable(true)
            .build();
    client.remove(
        "empty", "bigtable.tables.mutateRows", admin -> admin.dropRowRangeCallable().call(request));
  }

  @Override
  public void close() {
    client.close();
  }
}
