package io.cloudconnectors.bigtable.codec;

import com.google.bigtable.admin.v2.GcRule;
import com.google.protobuf.Duration;
import io.cloudconnectors.core.failure.BadValueException;
import io.cloudconnectors.core.failure.Excerpt;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Garbage-collection rules as jobs spell them. */
public final class GcRules {
  public static final GcRule KEEP_ALL = GcRule.getDefaultInstance();
  public static final GcRule ONE_VERSION = GcRule.newBuilder().setMaxNumVersions(1).build();

  private static final int MAX_BYTES = 500;
  private static final Pattern VERSIONS = Pattern.compile("max_?versions *= *([1-9]\\d{0,8})");
  private static final Pattern AGE = Pattern.compile("max_?age *= *([1-9]\\d{0,5}) *([smhd])");
  private static final TimeUnit[] UNITS = {
    TimeUnit.SECONDS, TimeUnit.MINUTES, TimeUnit.HOURS, TimeUnit.DAYS
  };

  private GcRules() {}

  /** Reads a rule in the words of Google's {@code cbt}, such as "maxage=30d or maxversions=3". */
  public static GcRule parse(String text) {
    String rule = text.trim().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    if (rule.equals("never")) {
      return KEEP_ALL;
    }
    boolean any = rule.contains(" or ");
    List<GcRule> parts =
        Arrays.stream(rule.split(any ? " or " : " and ", -1))
            .map(GcRules::limit)
            .collect(Collectors.toList());
    if (parts.size() == 1) {
      return parts.get(0);
    }
    GcRule joined =
        any
            ? GcRule.newBuilder().setUnion(GcRule.Union.newBuilder().addAllRules(parts)).build()
            : GcRule.newBuilder()
                .setIntersection(GcRule.Intersection.newBuilder().addAllRules(parts))
                .build();
    if (joined.getSerializedSize() > MAX_BYTES) {
      throw new BadValueException(
          "has more limits than fit in the 500 bytes that Bigtable allows a rule");
    }
    return joined;
  }

  private static GcRule limit(String text) {
    Matcher versions = VERSIONS.matcher(text);
    if (versions.matches()) {
      return GcRule.newBuilder().setMaxNumVersions(Integer.parseInt(versions.group(1))).build();
    }
    Matcher age = AGE.matcher(text);
    if (!age.matches()) {
      throw new BadValueException(
          "takes never, or limits such as maxversions=3 and maxage=30d that are all joined by \"or\" or all by \"and\", not "
              + Excerpt.quoted(text));
    }
    long seconds = UNITS["smhd".indexOf(age.group(2))].toSeconds(Long.parseLong(age.group(1)));
    return GcRule.newBuilder().setMaxAge(Duration.newBuilder().setSeconds(seconds)).build();
  }
}
