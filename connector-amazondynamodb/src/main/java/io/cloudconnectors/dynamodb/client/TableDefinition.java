package io.cloudconnectors.dynamodb.client;

import io.cloudconnectors.core.sink.TableAdmin;
import lombok.Value;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** What DescribeTable said of a table. */
@Value
public class TableDefinition {
  static final TableDefinition MISSING = new TableDefinition(TableAdmin.Presence.MISSING, null);

  /** This describes a table that the role may not describe. */
  static final TableDefinition UNKNOWN = new TableDefinition(TableAdmin.Presence.UNKNOWN, null);

  TableAdmin.Presence presence;

  /** It is null unless the table is present. */
  @Nullable TableDescription table;
}
