package com.x.hosts;

import com.sun.net.httpserver.HttpServer;
import com.x.sources.CompilingSource;
import com.x.sources.EncryptedSource;
import com.x.sources.TableSource;
import dev.layersandbox.layers.LayerManager;
import dev.layersandbox.layers.LayerSpec;
import dev.layersandbox.layers.Policy;
import dev.layersandbox.repository.Repository;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.crypto.KeyGenerator;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/** Case 16: one class, loaded from seven kinds of place. */
public final class Origins {
  private Origins() {}

  public static void main(String[] args) throws Exception {
    Path directory = Places.BUILT.resolve("v1");
    Path archive = Places.BUILT.resolve("ext/v1.jar");
    byte[] jar = Files.readAllBytes(archive);
    BigInteger digest = new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(jar));
    Path scratch = Places.scratch();
    EncryptedSource vault =
        new EncryptedSource(scratch, KeyGenerator.getInstance("AES").generateKey());
    vault.put("v1.jar", jar);

    HttpServer server = serve(jar);
    try (LayerManager manager =
        LayerManager.builder()
            .repository(Repository.at(scratch.resolve("store")))
            .source("db", new TableSource(databaseWith(jar)))
            .source("src", new CompilingSource(Places.SOURCES, List.of()))
            .source("vault", vault)
            .build()) {
      int port = server.getAddress().getPort();
      load(manager, "directory", directory.toString());
      load(manager, "class-file", directory.resolve("com/x/lib/Library.class").toString());
      load(manager, "archive", archive.toString());
      load(manager, "url", String.format("http://localhost:%d/v1.jar#sha256=%064x", port, digest));
      load(manager, "database", "db:///v1.jar");
      load(manager, "source-code", "src:///v1");
      load(manager, "encrypted", "vault:///v1.jar");
    } finally {
      server.stop(0);
    }
  }

  private static void load(LayerManager manager, String name, String entry)
      throws ReflectiveOperationException {
    LayerSpec spec = LayerSpec.named(name).classpath(entry).policy(Policy.all()).build();
    Class<?> library = manager.deploy(spec).classLoader().loadClass("com.x.lib.Library");
    System.out.println(
        library.getConstructor().newInstance() + ", defined by " + library.getClassLoader());
  }

  private static HttpServer serve(byte[] jar) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("localhost", 0), 0);
    server.createContext(
        "/v1.jar",
        exchange -> {
          exchange.sendResponseHeaders(200, jar.length);
          try (OutputStream body = exchange.getResponseBody()) {
            body.write(jar);
          }
        });
    server.start();
    return server;
  }

  private static DataSource databaseWith(byte[] jar) throws SQLException {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:artifacts;DB_CLOSE_DELAY=-1");
    try (Connection connection = database.getConnection();
        Statement create = connection.createStatement()) {
      create.execute("create table artifacts (name varchar primary key, content blob)");
      try (PreparedStatement insert =
          connection.prepareStatement("insert into artifacts values ('v1.jar', ?)")) {
        insert.setBytes(1, jar);
        insert.execute();
      }
    }
    return database;
  }
}
