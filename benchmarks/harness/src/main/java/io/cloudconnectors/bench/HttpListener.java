package io.cloudconnectors.bench;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;

/**
 * As much of HTTP/1.1 as the vendors' clients use, with a thread for each connection and one read
 * and one write for most calls. A general server would take a good part of the contenders' CPU.
 */
public final class HttpListener implements Closeable {
  /**
   * A call, whose body is valid until it is answered.
   *
   * @param head the request line and the headers
   */
  public record Request(String head, ByteBuffer body) {
    /** A header's value; empty if there is none. */
    public String header(String name) {
      return HttpListener.header(head, name);
    }
  }

  /** Answers calls, on many threads at once. */
  public interface Handler {
    /** The reply's bytes, from {@link #reply}. */
    ByteBuffer[] answer(Request request) throws IOException;
  }

  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final Handler handler;

  public HttpListener(Handler handler) throws IOException {
    this.handler = handler;
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 4096);
    start(this::accept);
  }

  /** A reply whose headers each end in CR LF. */
  public static ByteBuffer[] reply(int status, String headers, ByteBuffer... body) {
    ByteBuffer[] reply = new ByteBuffer[1 + body.length];
    long length = 0;
    for (int i = 0; i < body.length; i++) {
      reply[1 + i] = body[i];
      length += body[i].remaining();
    }
    reply[0] =
        bytes(
            "HTTP/1.1 " + status + " OK\r\n" + headers + "Content-Length: " + length + "\r\n\r\n");
    return reply;
  }

  public static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
  }

  public int port() {
    return listener.socket().getLocalPort();
  }

  private void accept() {
    try {
      while (true) {
        SocketChannel connection = listener.accept();
        start(() -> serve(connection));
      }
    } catch (IOException closed) {
      // The race is over.
    }
  }

  private void serve(SocketChannel connection) {
    try (connection) {
      connection.setOption(StandardSocketOptions.TCP_NODELAY, true);
      ByteBuffer in = ByteBuffer.allocate(64 * 1024);
      while (true) {
        int bodyStart;
        while ((bodyStart = endOfHead(in)) < 0) {
          read(connection, in);
        }
        String head = new String(in.array(), 0, bodyStart, StandardCharsets.ISO_8859_1);
        int length = Integer.parseInt("0" + header(head, "Content-Length"));
        if (bodyStart + length > in.capacity()) {
          in = ByteBuffer.allocate(2 * (bodyStart + length)).put(in.flip());
        }
        while (in.position() < bodyStart + length) {
          read(connection, in);
        }
        ByteBuffer[] reply = handler.answer(new Request(head, in.slice(bodyStart, length)));
        for (ByteBuffer part : reply) {
          while (part.hasRemaining()) {
            connection.write(reply);
          }
        }
        in.clear();
      }
    } catch (IOException hungUp) {
      // A client may close its connection at any time.
    }
  }

  private static void read(SocketChannel connection, ByteBuffer in) throws IOException {
    if (connection.read(in) <= 0) {
      throw new EOFException();
    }
  }

  private static int endOfHead(ByteBuffer in) {

    for (int i = 3; i < in.position(); i++) {
      if (in.get(i) == '\n' && in.get(i - 2) == '\n') {
        return i + 1;
      }
    }
    return -1;
  }

  private static String header(String head, String name) {
    for (int line = head.indexOf('\n') + 1; line > 0; line = head.indexOf('\n', line) + 1) {
      int colon = line + name.length();
      if (head.startsWith(":", colon) && head.regionMatches(true, line, name, 0, name.length())) {
        return head.substring(colon + 1, head.indexOf('\r', colon)).strip();
      }
    }
    return "";
  }

  private static void start(Runnable task) {
    Thread thread = new Thread(task, "bench-http");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
