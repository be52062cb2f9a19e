package io.cloudconnectors.bigtable.standin;

import com.google.api.client.json.gson.GsonFactory;
import com.google.api.client.json.webtoken.JsonWebSignature;
import com.google.gson.Gson;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;

/** A second door to a stand-in: TLS, and only for calls signed by a generated service account. */
public final class TlsFront implements ServerInterceptor, AutoCloseable {
  private static final String PASSWORD = "stand-in";
  private static final Metadata.Key<String> AUTHORIZATION =
      Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

  private static final Metadata.Key<String> QUOTA_PROJECT =
      Metadata.Key.of("x-goog-user-project", Metadata.ASCII_STRING_MARSHALLER);

  private final Path keyStore;
  private final Path keyFile;
  private final KeyPair account = newAccount();
  private final Server server;
  private final Set<String> quotaProjects = ConcurrentHashMap.newKeySet();

  /** Starts the front, with its certificate and the account's key file in the folder. */
  public TlsFront(BigtableStandIn standIn, Path folder)
      throws IOException, GeneralSecurityException, InterruptedException {
    keyStore = folder.resolve("server.p12");
    keyFile = writeKeyFile(folder.resolve("account.json"), account);
    generateCertificate();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    char[] password = PASSWORD.toCharArray();
    keys.init(KeyStore.getInstance(keyStore.toFile(), password), password);
    server =
        standIn
            .front(TlsServerCredentials.newBuilder().keyManager(keys.getKeyManagers()).build())
            .intercept(this)
            .build()
            .start();
  }

  public String endpoint() {
    return "127.0.0.1:" + server.getPort();
  }

  /** The key file of the one account that is let in. */
  public Path keyFile() {
    return keyFile;
  }

  /**
   * The projects that calls have named for their quota since this was last asked; "null" stands for
   * none.
   */
  public Set<String> takeQuotaProjects() {
    Set<String> seen = Set.copyOf(quotaProjects);
    quotaProjects.clear();
    return seen;
  }

  /** What a JVM needs to trust this front's certificate. */
  public List<String> jvmOptions() {
    return List.of(
        "-Djavax.net.ssl.trustStore=" + keyStore, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
  }

  /** Writes the key file of an account that is not let in. */
  public static Path strangerKeyFile(Path file) throws IOException, GeneralSecurityException {
    return writeKeyFile(file, newAccount());
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    if (isSigned(headers.get(AUTHORIZATION))) {
      quotaProjects.add(String.valueOf(headers.get(QUOTA_PROJECT)));
      return next.startCall(call, headers);
    }
    call.close(Status.UNAUTHENTICATED.withDescription("Invalid credentials"), new Metadata());
    return new ServerCall.Listener<>() {};
  }

  private boolean isSigned(String header) {
    try {
      return header != null
          && JsonWebSignature.parse(GsonFactory.getDefaultInstance(), header.replace("Bearer ", ""))
              .verifySignature(account.getPublic());
    } catch (IOException | GeneralSecurityException malformed) {
      return false;
    }
  }

  private void generateCertificate() throws IOException, InterruptedException {
    ProcessBuilder keytool =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-keystore",
            keyStore.toString(),
            "-storepass",
            PASSWORD);
    keytool
        .command()
        .addAll(List.of("-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1".split(" ")));
    Process process = keytool.redirectErrorStream(true).start();
    byte[] output = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IOException("keytool failed: " + new String(output));
    }
  }

  private static KeyPair newAccount() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    return generator.generateKeyPair();
  }

  private static Path writeKeyFile(Path file, KeyPair account) throws IOException {
    String key = Base64.getMimeEncoder().encodeToString(account.getPrivate().getEncoded());
    Map<String, String> json =
        Map.of(
            "type", "service_account",
            "client_id", "1",
            "client_email", "test@example.invalid",
            "private_key_id", "1",
            "private_key", "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n",
            "token_uri", "https://127.0.0.1/unused");
    return Files.writeString(file, new Gson().toJson(json));
  }

  @Override
  public void close() {
    server.shutdownNow();
  }
}
