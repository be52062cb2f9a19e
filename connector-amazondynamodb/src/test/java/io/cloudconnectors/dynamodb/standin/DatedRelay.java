package io.cloudconnectors.dynamodb.standin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * Passes calls on to a stand-in, and gives every reply one fixed Date, from which the connector
 * learns the service's time. The JDK's server always sends today's, so this one uses bare sockets.
 */
public final class DatedRelay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 64, InetAddress.getLoopbackAddress());
  private final URI service;
  private final String date;

  public DatedRelay(String serviceUrl, Instant time) throws IOException {
    service = URI.create(serviceUrl);
    date = DateTimeFormatter.RFC_1123_DATE_TIME.format(time.atOffset(ZoneOffset.UTC));
    Thread.startVirtualThread(this::serve);
  }

  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  private void serve() {
    while (!listener.isClosed()) {
      try (Socket client = listener.accept()) {
        relay(client);
      } catch (IOException cut) {
        // The connector may hang up at any time, and closing the listener ends the loop.
      }
    }
  }

  /** Latin-1 keeps every byte as it is. */
  private void relay(Socket client) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
    StringBuilder request = new StringBuilder();
    int length = 0;
    for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
      if (line.startsWith("Content-Length: ")) {
        length = Integer.parseInt(line.substring(line.indexOf(' ') + 1));
      }
      request.append(line.startsWith("Connection:") ? "" : line + "\r\n");
    }
    request.append("Connection: close\r\n\r\n");
    for (int i = 0; i < length; i++) {
      request.append((char) in.read());
    }
    try (Socket server = new Socket(service.getHost(), service.getPort())) {
      server.getOutputStream().write(request.toString().getBytes(ISO_8859_1));
      String reply = new String(server.getInputStream().readAllBytes(), ISO_8859_1);
      client
          .getOutputStream()
          .write(
              reply
                  .replaceFirst("Date: .*", "Connection: close\r\nDate: " + date)
                  .getBytes(ISO_8859_1));
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
