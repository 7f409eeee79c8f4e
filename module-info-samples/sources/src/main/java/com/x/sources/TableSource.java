package com.x.sources;

import dev.layersandbox.repository.ArtifactSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Reads {@code SCHEME:///NAME} from the table {@code artifacts (name, content)}. */
public final class TableSource implements ArtifactSource {
  private final DataSource database;

  public TableSource(DataSource database) {
    this.database = database;
  }

  @Override
  public InputStream open(URI uri) throws IOException {
    String name = Names.of(uri);
    try (Connection connection = database.getConnection();
        PreparedStatement query =
            connection.prepareStatement("select content from artifacts where name = ?")) {
      query.setString(1, name);
      try (ResultSet rows = query.executeQuery()) {
        if (!rows.next()) {
          throw new IOException("the table has no row " + name);
        }
        return new ByteArrayInputStream(rows.getBytes(1));
      }
    } catch (SQLException e) {
      throw new IOException("the database failed (" + e.getMessage() + ")", e);
    }
  }
}
