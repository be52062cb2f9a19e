package io.cloudconnectors.core.source.reader;

import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.source.SourceSession;
import io.cloudconnectors.core.source.SourceTable;
import java.util.HashMap;
import java.util.Map;
import lombok.RequiredArgsConstructor;

/** Each table's session, opened when it is first needed. Thread-safe. */
@RequiredArgsConstructor
public final class Sessions implements AutoCloseable {
  private final Map<String, SourceTable> tables;
  private final Map<String, SourceSession> open = new HashMap<>();
  private boolean closed;

  public SourceTable table(String id) {
    SourceTable table = tables.get(id);
    if (table == null) {
      throw ConnectorException.invalidJob(
          "The checkpoint has unfinished work on the table "
              + id
              + ", which the job no longer reads; put the table back, or start the job afresh");
    }
    return table;
  }

  public synchronized SourceSession of(String id) {
    if (closed) {
      throw new IllegalStateException("The source is closed");
    }
    return open.computeIfAbsent(id, key -> table(key).open());
  }

  @Override
  public synchronized void close() {
    closed = true;
    open.values().forEach(SourceSession::close);
    open.clear();
  }
}
