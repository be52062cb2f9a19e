package io.cloudconnectors.dynamodb.source;

import com.fasterxml.jackson.core.JsonParser;
import io.cloudconnectors.core.failure.ConnectorException;
import io.cloudconnectors.core.failure.ServiceFailure;
import io.cloudconnectors.core.value.LetterCase;
import io.cloudconnectors.dynamodb.client.ItemPage;
import io.cloudconnectors.dynamodb.client.ScanPlan;
import io.cloudconnectors.dynamodb.client.WireClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which attributes a job with a schema asks for. A projection hides an attribute that a
 * field misses only by its letter case, so it is used once a few items have shown every field.
 */
final class ScanProjection {
  private static final int FEW_ITEMS = 25;

  private ScanProjection() {}

  /**
   * The scan, narrowed to the layout's attributes if that is safe. Fails if a field is misspelled.
   */
  static ScanPlan narrow(ScanPlan whole, ItemLayout layout, WireClient wire) {
    if (layout.fieldsToCheck().isEmpty()) {
      return whole;
    }
    Optional<Set<String>> sampled =
        whole
            .address()
            .retries()
            .call("read " + whole.address(), () -> firstAttributes(whole, wire));
    if (!sampled.isPresent()) {
      return whole.withAttributes(layout.attributes());
    }
    List<String> unseen = new ArrayList<>(layout.fieldsToCheck());
    unseen.removeAll(sampled.get());
    for (String stored : sampled.get()) {
      for (String field : unseen) {
        if (field.equalsIgnoreCase(stored) && !layout.fieldsToCheck().contains(stored)) {
          throw ConnectorException.invalidJob(
              "Cannot read "
                  + whole.address()
                  + ": "
                  + LetterCase.mismatch(stored).in(field).getMessage());
        }
      }
    }
    // A local index would fetch each item from the table for its other attributes, at a cost.
    return unseen.isEmpty() || whole.localIndex()
        ? whole.withAttributes(layout.attributes())
        : whole;
  }

  /** Gives nothing if the role may read only some attributes, or may only read the stream. */
  private static Optional<Set<String>> firstAttributes(ScanPlan whole, WireClient wire)
      throws IOException {
    ItemPage page;
    try {
      page = whole.atMost(FEW_ITEMS).fetch(wire, 0, 1, null);
    } catch (ServiceFailure failure) {
      if (failure.hasCode("AccessDeniedException")) {
        return Optional.empty();
      }
      throw failure;
    }
    Set<String> names = new HashSet<>(whole.keyNames());
    while (page.nextItem()) {
      JsonParser json = page.json();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        names.add(name);
        json.nextToken();
        json.skipChildren();
      }
    }
    return Optional.of(names);
  }
}
