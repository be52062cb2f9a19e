package io.cloudconnectors.datahub.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Message;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** One HTTP exchange in DataHub's terms: its signature, compression and framing. */
final class Wire {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final int MAX_REQUEST_BYTES = 4 << 20;
  private static final int MAGIC = ByteBuffer.wrap("DHUB".getBytes(UTF_8)).getInt();
  private static final String RAW_SIZE = "x-datahub-content-raw-size";
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

  private final HttpExchange exchange;
  private final byte[] received;

  Wire(HttpExchange exchange) throws IOException {
    this.exchange = exchange;
    received = exchange.getRequestBody().readAllBytes();
  }

  String method() {
    return exchange.getRequestMethod();
  }

  String path() {
    return exchange.getRequestURI().getRawPath();
  }

  String header(String name) {
    return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  /** The access id that signed the request. */
  String signer(Map<String, String> keys) {
    StringJoiner text = new StringJoiner("\n");
    text.add(method()).add(header("Content-Type")).add(header("Date"));
    Map<String, String> signed = new TreeMap<>();
    for (String name : exchange.getRequestHeaders().keySet()) {
      signed.put(name.toLowerCase(Locale.ROOT), header(name));
    }
    signed.keySet().removeIf(name -> !name.startsWith("x-datahub-"));
    signed.forEach((name, value) -> text.add(name + ":" + value));
    text.add(exchange.getRequestURI().toString());
    for (Map.Entry<String, String> key : keys.entrySet()) {
      byte[] mac = new HmacUtils(HmacAlgorithms.HMAC_SHA_1, key.getValue()).hmac(text.toString());
      String expected = "DATAHUB " + key.getKey() + ":" + Base64.getEncoder().encodeToString(mac);
      if (expected.equals(header("Authorization")) && isRecent()) {
        return key.getKey();
      }
    }
    throw new Refusal("Unauthorized", "The signature does not match.");
  }

  private boolean isRecent() {
    Instant sent = DateTimeFormatter.RFC_1123_DATE_TIME.parse(header("Date"), Instant::from);
    return Duration.between(sent, Instant.now()).abs().toMinutes() < 15;
  }

  private byte[] body() throws IOException {
    String encoding = header("Content-Encoding");
    int size = encoding.isEmpty() ? received.length : Integer.parseInt(header(RAW_SIZE));
    if (size > MAX_REQUEST_BYTES) {
      throw Refusal.invalid("The request is larger than 4 MB.");
    }
    byte[] body =
        switch (encoding) {
          case "" -> received;
          case "lz4" -> LZ4.safeDecompressor().decompress(received, size);
          case "deflate" ->
              new InflaterInputStream(new ByteArrayInputStream(received)).readAllBytes();
          default -> throw Refusal.invalid("Unknown encoding.");
        };
    if (body.length != size) {
      throw Refusal.invalid("The raw size is wrong.");
    }
    return body;
  }

  JsonNode json() throws IOException {
    return JSON.readTree(body());
  }

  /** The protobuf message inside the request's frame. */
  byte[] payload() throws IOException {
    ByteBuffer frame = ByteBuffer.wrap(body());
    if (!header("Content-Type").equals("application/x-protobuf")
        || frame.limit() < 12
        || frame.getInt(0) != MAGIC
        || frame.getInt(8) != frame.limit() - 12) {
      throw Refusal.invalid("The frame is not valid.");
    }
    byte[] payload = Arrays.copyOfRange(frame.array(), 12, frame.limit());
    if (frame.getInt(4) != 0 && frame.getInt(4) != crc(payload)) {
      throw Refusal.invalid("The checksum is wrong.");
    }
    return payload;
  }

  private static int crc(byte[] payload) {
    CRC32C crc = new CRC32C();
    crc.update(payload);
    return (int) crc.getValue();
  }

  void replyEmpty() throws IOException {
    send(200, "application/json", new byte[0]);
  }

  void reply(JsonNode json) throws IOException {
    sendCompressed(200, "application/json", JSON.writeValueAsBytes(json));
  }

  void reply(Message message) throws IOException {
    byte[] payload = message.toByteArray();
    ByteBuffer frame = ByteBuffer.allocate(12 + payload.length);
    frame.putInt(MAGIC).putInt(crc(payload)).putInt(payload.length).put(payload);
    sendCompressed(200, "application/x-protobuf", frame.array());
  }

  void refuse(Refusal refusal) throws IOException {
    Map<String, String> error =
        Map.of("ErrorCode", refusal.code, "ErrorMessage", refusal.getMessage());
    sendCompressed(refusal.status(), "application/json", JSON.writeValueAsBytes(error));
  }

  private void sendCompressed(int status, String type, byte[] body) throws IOException {
    String encoding = header("Accept-Encoding");
    byte[] encoded =
        switch (encoding) {
          case "lz4" -> LZ4.fastCompressor().compress(body);
          case "deflate" -> new DeflaterInputStream(new ByteArrayInputStream(body)).readAllBytes();
          default -> body;
        };
    if (encoded != body) {
      exchange.getResponseHeaders().set("Content-Encoding", encoding);
      exchange.getResponseHeaders().set(RAW_SIZE, String.valueOf(body.length));
    }
    send(status, type, encoded);
  }

  private void send(int status, String type, byte[] body) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Type", type);
    headers.set("x-datahub-request-id", UUID.randomUUID().toString().replace("-", ""));
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    if (body.length > 0) {
      exchange.getResponseBody().write(body);
    }
  }
}
