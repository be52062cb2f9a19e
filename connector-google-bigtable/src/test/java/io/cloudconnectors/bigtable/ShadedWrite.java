package io.cloudconnectors.bigtable;

import java.util.ServiceLoader;
import org.apache.seatunnel.api.configuration.ReadonlyConfig;
import org.apache.seatunnel.api.sink.DefaultSinkWriterContext;
import org.apache.seatunnel.api.sink.SaveModeExecuteWrapper;
import org.apache.seatunnel.api.sink.SaveModeHandler;
import org.apache.seatunnel.api.sink.SeaTunnelSink;
import org.apache.seatunnel.api.sink.SinkWriter;
import org.apache.seatunnel.api.sink.SupportSaveMode;
import org.apache.seatunnel.api.table.catalog.CatalogTable;
import org.apache.seatunnel.api.table.catalog.CatalogTableUtil;
import org.apache.seatunnel.api.table.factory.Factory;
import org.apache.seatunnel.api.table.factory.TableSinkFactory;
import org.apache.seatunnel.api.table.factory.TableSinkFactoryContext;
import org.apache.seatunnel.api.table.type.SeaTunnelRow;
import org.apache.seatunnel.shade.com.typesafe.config.ConfigFactory;

/** Writes one row with the sink's options given as text, knowing only SeaTunnel's API. */
final class ShadedWrite {
  private static final String NETTY =
      "io.cloudconnectors.bigtable.shaded.io.grpc.netty.shaded.io.netty.";

  private ShadedWrite() {}

  @SuppressWarnings("unchecked")
  public static void main(String[] args) throws Exception {
    TableSinkFactory<SeaTunnelRow, Void, Void, Void> factory =
        (TableSinkFactory<SeaTunnelRow, Void, Void, Void>)
            ServiceLoader.load(Factory.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(found ->
                    found instanceof TableSinkFactory
                        && found.factoryIdentifier().equals("GoogleBigtable"))
                .findAny()
                .orElseThrow();
    CatalogTable upstream =
        CatalogTableUtil.buildWithConfig(config("schema { fields { id = string, a = string } }"));
    SeaTunnelSink<SeaTunnelRow, Void, Void, Void> sink =
        factory
            .createSink(
                new TableSinkFactoryContext(
                    upstream, config(args[0]), ShadedWrite.class.getClassLoader()))
            .createSink();
    try (SaveModeHandler handler = ((SupportSaveMode) sink).getSaveModeHandler().orElseThrow()) {
      new SaveModeExecuteWrapper(handler).execute();
    }
    SinkWriter<SeaTunnelRow, Void, Void> writer =
        sink.createWriter(new DefaultSinkWriterContext(0, 1));
    writer.write(new SeaTunnelRow(new Object[] {"k", "v"}));
    writer.close();
    // Without its native library Netty would fall back to the JDK's slower TLS, and say nothing.
    Class.forName(NETTY + "handler.ssl.OpenSsl").getMethod("ensureAvailability").invoke(null);
  }

  private static ReadonlyConfig config(String text) {
    return ReadonlyConfig.fromConfig(ConfigFactory.parseString(text));
  }
}
