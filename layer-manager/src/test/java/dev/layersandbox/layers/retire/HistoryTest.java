package dev.layersandbox.layers.retire;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HistoryTest {
  private final History history = new History();
  private Object current = "original";

  @Test
  void valueIsAlwaysTheLatestOfALiveLayerOrTheHost() {
    Random random = new Random(4);
    List<String> layers = List.of("a", "b", "c", "d");
    Object hosts = current;
    Map<String, Object> sinceHosts = new LinkedHashMap<>();
    for (int step = 0; step < 10_000; step++) {
      String layer = layers.get(random.nextInt(layers.size()));
      int move = random.nextInt(10);
      sinceHosts.remove(layer);
      if (move == 0) {
        hosts = new Object();
        current = hosts;
        history.changedByHost(hosts);
        sinceHosts.clear();
      } else if (move < 6) {
        set(layer, new Object());
        sinceHosts.put(layer, current);
      } else {
        retire(layer);
      }
      List<Object> values = new ArrayList<>(List.of(hosts));
      values.addAll(sinceHosts.values());
      assertThat(current).as("step %d", step).isSameAs(values.get(values.size() - 1));
    }
  }

  @Test
  void replacementThatSetsTheSameValueKeepsItUntilItRetires() {
    set("old", "shared");
    set("new", "shared");

    retire("old");
    assertThat(current).isEqualTo("shared");
    retire("new");
    assertThat(current).isEqualTo("original");
  }

  @Test
  void layerThatPutsBackWhatItFoundDoesNotKeepItAlive() {
    set("first", "first's");
    set("second", "second's");
    set("second", "first's");

    retire("first");

    assertThat(current).isEqualTo("original");
  }

  @Test
  void valueThatTheHostAlsoChoseStays() {
    set("layer", "chosen");
    history.changedByHost("chosen");

    retire("layer");

    assertThat(current).isEqualTo("chosen");
  }

  private void set(String layer, Object value) {
    history.changedBy(layer, current, value);
    current = value;
  }

  private void retire(String layer) {
    Object earlier = history.undo(layer, current);
    if (earlier != History.KEEP) {
      current = earlier;
    }
  }
}
