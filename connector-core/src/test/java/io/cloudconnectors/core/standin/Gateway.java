package io.cloudconnectors.core.standin;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The port through which a connector reaches a stand-in. It relays bytes, so that connections can
 * be counted, and the service taken down and brought back, in one way for every protocol.
 */
final class Gateway implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final int serverPort;
  private final int port;
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private ServerSocket listener;

  public Gateway(int serverPort) {
    this.serverPort = serverPort;
    listen(0);
    port = listener.getLocalPort();
  }

  public int port() {
    return port;
  }

  public int connections() {
    return clients.size();
  }

  /** Closes every connection and refuses new ones, or accepts them again. */
  public synchronized void setDown(boolean down) {
    if (down) {
      shut(listener);
      clients.forEach(Gateway::shut);
    } else if (listener.isClosed()) {
      listen(port);
    }
  }

  private void listen(int at) {
    try {
      ServerSocket socket = new ServerSocket();
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(LOOPBACK, at), 512);
      listener = socket;
      Thread.startVirtualThread(() -> accept(socket));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void accept(ServerSocket socket) {
    try {
      while (true) {
        Socket client = socket.accept();
        Socket server = new Socket(LOOPBACK, serverPort);
        clients.add(client);
        Thread.startVirtualThread(() -> relay(client, server));
        Thread.startVirtualThread(() -> relay(server, client));
      }
    } catch (IOException closed) {
      shut(socket);
    }
  }

  private void relay(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException cut) {
      // Either side may hang up at any time, and the other then learns it by being closed.
    } finally {
      clients.remove(from);
    }
  }

  private static void shut(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    setDown(true);
  }
}
