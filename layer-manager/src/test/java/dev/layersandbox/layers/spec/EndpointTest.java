package dev.layersandbox.layers.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Only parses and compares; nothing here opens a socket or looks a name up. */
class EndpointTest {
  @ParameterizedTest
  @CsvSource({
    "db.example, db.example, 1, true",
    "DB.Example.:5432, db.example, 5432, true",
    "db.example:5432, db.example, 5433, false",
    "db.example, a.db.example, 1, false",
    "*.example, a.b.example, 1, true",
    "*.example, example, 1, false",
    "*.example, badexample, 1, false",
    "*:8000-8100, any.example, 8100, true",
    "*:8000-8100, any.example, 8101, false",
    "bücher.example:*, xn--bcher-kva.example, 1, true",
    "192.0.2.1:80, 192.0.2.1, 80, true",
    "192.0.2.1:80, 192.0.2.2, 80, false",
    "192.0.2.0/25:80, 192.0.2.127, 80, true",
    "192.0.2.0/25:80, 192.0.2.128, 80, false",
    "0.0.0.0/0, ::1, 80, false",
    "[::1]:80, ::1, 80, true",
    "::1, ::1, 80, true",
    "2001:db8::/32, 2001:db8::5, 80, true",
    "[2001:db8::]/32:443, 2001:db8::5, 443, true",
    "[2001:db8::/32]:443, 2001:db9::5, 443, false"
  })
  void coversExactlyWhatItSays(String grant, String host, int port, boolean covered) {
    Endpoint endpoint = Endpoint.parse(grant);
    InetAddress address = Endpoint.literal(host);

    assertThat(
            endpoint.hasPort(port)
                && (address == null ? endpoint.hasName(host) : endpoint.hasAddress(address)))
        .isEqualTo(covered);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "8080",
        ":8080",
        "host:",
        "host:http",
        "host:65536",
        "host:-1",
        "host:9-1",
        "host:1-",
        "host:080",
        "host:1,2",
        "a,b",
        "a b",
        "a..b",
        "a*.b",
        "*.",
        "*.*",
        "a.*",
        "http://host",
        "host/path",
        "user@host",
        "192.0.2",
        "192.0.2.256",
        "192.0.2.01",
        "192.0.2.*",
        "192.0.2.0/33",
        "192.0.2.1/24",
        "192.0.2.0/",
        "::1:80",
        "[::1",
        "[::1]80",
        "[host]:80",
        "[::1]/129",
        "2001:db8::/32:443"
      })
  void refusesWhatItCouldMisread(String grant) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Endpoint.parse(grant))
        .withMessageStartingWith("\"" + grant + "\" is not host[:port]: ");
  }

  @Test
  void blocksAgreeWithBitArithmetic() throws UnknownHostException {
    Random random = new Random(7);
    for (int i = 0; i < 5_000; i++) {
      int bits = random.nextInt(33);
      int mask = (int) (-1L << (32 - bits));
      int network = random.nextInt() & mask;
      int other = network ^ (1 << random.nextInt(32));

      assertThat(
              Endpoint.parse(address(network).getHostAddress() + "/" + bits)
                  .hasAddress(address(other)))
          .isEqualTo((other & mask) == network);
    }
  }

  @Test
  void randomTextIsRefusedOrCoversNoStranger() throws UnknownHostException {
    Random random = new Random(11);
    String[] pieces = {
      "a", "1", "80", ".", ":", "::", "*", "-", "[", "]", "/", " ", "%", "é", "127.0.0.1"
    };
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(1 + random.nextInt(6), 0, pieces.length)
          .forEach(piece -> text.append(pieces[piece]));
      Endpoint endpoint;
      try {
        endpoint = Endpoint.parse(text.toString());
      } catch (IllegalArgumentException refused) {
        assertThat(refused).hasMessageContaining("is not host[:port]");
        continue;
      }
      accepted++;
      assertThat(endpoint.hasName("stranger.example") || endpoint.hasAddress(address(0xC0000201)))
          .as(text.toString())
          .isEqualTo(text.toString().matches("\\*(:.*)?"));
    }
    assertThat(accepted).isGreaterThan(500);
  }

  private static InetAddress address(int bits) throws UnknownHostException {
    return InetAddress.getByAddress(ByteBuffer.allocate(4).putInt(bits).array());
  }
}
