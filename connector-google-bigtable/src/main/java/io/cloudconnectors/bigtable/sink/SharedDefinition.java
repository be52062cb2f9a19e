package io.cloudconnectors.bigtable.sink;

import com.google.bigtable.admin.v2.ColumnFamily;
import io.cloudconnectors.bigtable.client.TableClient;
import io.cloudconnectors.bigtable.client.TableDefinition;
import io.cloudconnectors.core.concurrent.Shared;
import java.util.Collections;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The table as all writers of one sink in this JVM know it. The administration API has small quotas
 * and takes one change at a time, so they describe the table once and add each family once.
 * Thread-safe.
 */
final class SharedDefinition {
  private static final Shared<UUID, SharedDefinition> BY_SINK =
      new Shared<>(sink -> new SharedDefinition(), definition -> {});

  private @Nullable TableDefinition known;

  static Shared<UUID, SharedDefinition>.Lease lease(UUID sink) {
    return BY_SINK.lease(sink);
  }

  synchronized TableDefinition get(TableClient client) {
    if (known == null) {
      known = client.describe();
    }
    return known;
  }

  /** Cells name their families only as they come, so the save mode is applied then. */
  synchronized ColumnFamily provide(
      String family, BigtableSinkSettings settings, TableClient client) {
    Set<String> wanted = Collections.singleton(family);
    TableDefinition table = get(client);
    if (!table.lacking(wanted).isEmpty()) {
      table =
          settings.pipeline().mayCreate()
              ? new BigtableAdmin(settings, client).addFamilies(wanted, table)
              : client.describe();
      table.requireFamilies(settings.address(), wanted, "add them" + BigtableSinkTable.OR_CREATE);
      known = table;
    }
    return settings.newFamilies().inEffect(family, table);
  }
}
