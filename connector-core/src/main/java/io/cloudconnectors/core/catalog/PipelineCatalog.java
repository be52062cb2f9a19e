package io.cloudconnectors.core.catalog;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.table.catalog.Catalog;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.TablePath;
import org.apache.seatunnel.api.table.catalog.exception.CatalogException;
import org.apache.seatunnel.api.table.catalog.exception.DatabaseNotExistException;
import org.apache.seatunnel.api.table.catalog.exception.TableAlreadyExistException;
import org.apache.seatunnel.api.table.catalog.exception.TableNotExistException;
import org.apache.seatunnel.api.table.factory.TableSourceFactoryContext;

/**
 * The tables that one connection reaches, as the one database "default". A table is described as
 * the source would read it without a schema, and created as the sink would create it. Each call
 * connects by itself.
 */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
final class PipelineCatalog implements Catalog {
  private static final String DATABASE = "default";

  private final String name;
  private final PipelineCatalogFactory factory;
  private final Map<String, Object> connection;

  @Override
  public void open() {}

  @Override
  public void close() {}

  @Override
  public String name() {
    return name;
  }

  @Override
  public String getDefaultDatabase() {
    return DATABASE;
  }

  @Override
  public boolean databaseExists(String database) {
    return DATABASE.equalsIgnoreCase(database);
  }

  @Override
  public List<String> listDatabases() {
    return Collections.singletonList(DATABASE);
  }

  @Override
  public List<String> listTables(String database) {
    if (!databaseExists(database)) {
      throw new DatabaseNotExistException(name, database);
    }
    return factory.source().tableNames(factory.options(connection));
  }

  @Override
  public boolean tableExists(TablePath table) {
    return listTables(DATABASE).contains(table.getTableName());
  }

  @Override
  public CatalogTable getTable(TablePath table) {
    if (!tableExists(table)) {
      throw new TableNotExistException(name, table);
    }
    return factory
        .source()
        .createSource(new TableSourceFactoryContext(blockOf(table), getClass().getClassLoader()))
        .createSource()
        .getProducedCatalogTables()
        .get(0);
  }

  @Override
  public void createTable(TablePath table, CatalogTable definition, boolean ignoreIfExists) {
    if (!tableExists(table)) {
      factory.sink().create(blockOf(table), definition);
    } else if (!ignoreIfExists) {
      throw new TableAlreadyExistException(name, table);
    }
  }

  @Override
  public void dropTable(TablePath table, boolean ignoreIfNotExists) {
    if (tableExists(table)) {
      factory.drop(factory.options(connection), table.getTableName());
    } else if (!ignoreIfNotExists) {
      throw new TableNotExistException(name, table);
    }
  }

  @Override
  public void createDatabase(TablePath path, boolean ignoreIfExists) {
    throw hasNoDatabases();
  }

  @Override
  public void dropDatabase(TablePath path, boolean ignoreIfNotExists) {
    throw hasNoDatabases();
  }

  private CatalogException hasNoDatabases() {
    return new CatalogException(factory.factoryIdentifier() + " has no databases but " + DATABASE);
  }

  private ReadonlyConfig blockOf(TablePath table) {
    Map<String, Object> block = new HashMap<>(connection);
    block.put(factory.tableOption().key(), table.getTableName());
    return ReadonlyConfig.fromMap(block);
  }
}
