package io.cloudconnectors.datahub.codec;

import io.cloudconnectors.core.proto.ProtoReader;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import lombok.Value;

/** A record that a put to the whole topic did not store. */
@Value
public class PutFailure {
  // The tags of the reply's fields.
  private static final int COUNT = 1 << 3;
  private static final int FAILURE = 2 << 3 | 2;

  // The tags of a failure's fields.
  private static final int INDEX = 1 << 3;
  private static final int CODE = 2 << 3 | 2;
  private static final int MESSAGE = 3 << 3 | 2;

  int index;
  String code;
  String message;

  /**
   * Those in the reply to a put of so many records.
   *
   * @throws IOException unless the reply shows that all the others were stored
   */
  public static Collection<PutFailure> listedIn(byte[] frame, int records) throws IOException {
    ProtoReader in = Frame.open(frame);
    Map<Integer, PutFailure> failures = new HashMap<>();
    long count = 0;
    while (in.at() < frame.length) {
      int tag = in.tag();
      if (tag == COUNT) {
        count = in.varint();
      } else if (tag == FAILURE) {
        PutFailure failure = read(in, in.enter());
        failures.put(failure.index, failure);
      } else {
        in.skip(tag);
      }
    }
    if (count > failures.size()
        || failures.keySet().stream().anyMatch(i -> i < 0 || i >= records)) {
      throw new IOException("the reply does not say which records failed");
    }
    return failures.values();
  }

  private static PutFailure read(ProtoReader in, int end) {
    int index = -1;
    String code = "";
    String message = "";
    while (in.at() < end) {
      int tag = in.tag();
      if (tag == INDEX) {
        index = (int) in.varint();
      } else if (tag == CODE) {
        code = in.text();
      } else if (tag == MESSAGE) {
        message = in.text();
      } else {
        in.skip(tag);
      }
    }
    return new PutFailure(index, code, message);
  }
}
