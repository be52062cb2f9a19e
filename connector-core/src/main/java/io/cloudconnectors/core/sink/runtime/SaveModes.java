package io.cloudconnectors.core.sink.runtime;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.sink.SinkMode;
import io.cloudconnectors.core.sink.SinkSettings;
import io.cloudconnectors.core.sink.SinkTable;
import io.cloudconnectors.core.sink.TableAdmin;
import io.cloudconnectors.core.sink.buffer.BulkWrite;
import lombok.RequiredArgsConstructor;
import lombok.extern.slf4j.Slf4j;
import org.apache.seatunnel.api.sink.DataSaveMode;
import org.apache.seatunnel.api.sink.SaveModeHandler;
import org.apache.seatunnel.api.sink.SchemaSaveMode;
import org.apache.seatunnel.api.table.catalog.Catalog;
import org.apache.seatunnel.api.table.catalog.TablePath;
import org.jspecify.annotations.Nullable;

/** Prepares a table at the start of a job. Nothing is removed before the rows are known to fit. */
@Slf4j
@RequiredArgsConstructor
final class SaveModes implements SaveModeHandler {
  private final SinkIdentity identity;
  private final SinkTable table;
  private final SinkSettings settings;
  private final TablePath path;

  /** Fails if the job could not write to the table once that has been dropped and created anew. */
  private final Runnable checkRecreated;

  /** Fails if the job cannot write to the table as it is. */
  private final Runnable checkRowsFit;

  /** Connects lazily, because 2.3.4 never calls {@link #open}. */
  private @Nullable TableAdmin admin;

  /** Whether this job has just created the table or would have, which then has no rows. */
  private boolean fresh;

  private TableAdmin admin() {
    if (admin == null) {
      admin = table.administer();
    }
    return admin;
  }

  @Override
  public void open() {}

  @Override
  public void handleSchemaSaveMode() {
    prepare(settings.recreates());
  }

  /**
   * What 2.3.13 calls in place of both modes when a job is restored. It overrides a method that the
   * version which we compile against does not have.
   */
  public void handleSchemaSaveModeWithRestore() {
    prepare(false);
  }

  private void prepare(boolean recreate) {
    if (settings.schemaMode() == SinkSettings.SchemaMode.IGNORE) {
      return;
    }
    boolean mayCreate = settings.mayCreate();
    TableAdmin.Presence presence = admin().presence();
    if (presence == TableAdmin.Presence.MISSING) {
      if (settings.mode() == SinkMode.VERIFY) {
        throw ConnectorException.notVerified(
            table.name() + " does not exist, so all rows are missing; check the option table");
      }
      if (!mayCreate) {
        throw ConnectorException.invalidJob(
            table.name()
                + " does not exist; create it, or set schema_save_mode = CREATE_SCHEMA_WHEN_NOT_EXIST");
      }
    }
    fresh = presence == TableAdmin.Presence.MISSING || recreate;
    if (!settings.mode().changesTheTable()) {
      return;
    }
    if (presence == TableAdmin.Presence.MISSING) {
      admin().create();
      log.info("Created {}", table.name());
    } else if (recreate) {
      checkRecreated.run();
      admin().recreate();
      log.info("Dropped {} and created it anew", table.name());
    } else if (presence == TableAdmin.Presence.PRESENT && mayCreate) {
      admin().addMissingParts();
    }
  }

  @Override
  public void handleDataSaveMode() {
    checkRowsFit.run();
    if (fresh) {
      return;
    }
    if (settings.dataMode() == SinkSettings.DataMode.DROP_DATA
        && settings.mode().changesTheTable()) {
      admin().deleteRows(new BulkWrite(table.name(), table.retries(), settings));
    } else if (settings.dataMode() == SinkSettings.DataMode.ERROR_WHEN_DATA_EXISTS
        && admin().hasRows()) {
      throw ConnectorException.invalidJob(
          table.name()
              + " has rows, and data_save_mode is ERROR_WHEN_DATA_EXISTS; to add to them, or to resume a job on Flink, set APPEND_DATA");
    }
  }

  @Override
  public SchemaSaveMode getSchemaSaveMode() {
    return SchemaSaveMode.valueOf(settings.schemaMode().name());
  }

  @Override
  public DataSaveMode getDataSaveMode() {
    return DataSaveMode.valueOf(settings.dataMode().name());
  }

  @Override
  public TablePath getHandleTablePath() {
    return path;
  }

  @Override
  public Catalog getHandleCatalog() {
    return identity.catalog();
  }

  @Override
  public void close() {
    if (admin != null) {
      admin.close();
    }
  }
}
