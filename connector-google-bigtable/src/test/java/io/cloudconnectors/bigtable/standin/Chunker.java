package io.cloudconnectors.bigtable.standin;

import com.google.bigtable.v2.ReadRowsResponse.CellChunk;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Sends a row in the ways that the protocol allows and the emulator never uses: without repeating
 * key and family, with values in pieces, and begun again after a reset.
 */
public final class Chunker {
  private Chunker() {}

  /**
   * Rewrites one row.
   *
   * @param cells one chunk for each cell, each with key, family and qualifier
   * @param draw gives a number from 0 up to its argument
   */
  public static List<CellChunk> rechunk(List<CellChunk> cells, IntUnaryOperator draw) {
    List<CellChunk> row = new ArrayList<>();
    CellChunk previous = null;
    for (CellChunk cell : cells) {
      CellChunk.Builder chunk = cell.toBuilder().clearRowStatus();
      if (previous != null) {
        chunk.clearRowKey();
        if (previous.getFamilyName().equals(cell.getFamilyName())) {
          chunk.clearFamilyName();
          if (previous.getQualifier().equals(cell.getQualifier())) {
            chunk.clearQualifier();
          }
        }
      }
      previous = cell;
      ByteString rest = cell.getValue();
      while (rest.size() > 1 && draw.applyAsInt(4) == 0) {
        int cut = 1 + draw.applyAsInt(rest.size() - 1);
        row.add(
            chunk.setValue(rest.substring(0, cut)).setValueSize(cell.getValue().size()).build());
        rest = rest.substring(cut);
        chunk = CellChunk.newBuilder();
      }
      row.add(chunk.setValue(rest).build());
    }
    List<CellChunk> chunks = new ArrayList<>();
    if (draw.applyAsInt(8) == 0) {
      chunks.addAll(row.subList(0, 1 + draw.applyAsInt(row.size())));
      chunks.add(CellChunk.newBuilder().setResetRow(true).build());
    }
    int last = row.size() - 1;
    chunks.addAll(row.subList(0, last));
    chunks.add(row.get(last).toBuilder().setCommitRow(true).build());
    return chunks;
  }
}
