package job;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.Properties;
import java.util.Random;

/** Adds to random rows of a table in a file, and reads each back. */
public class Ledger {
  private static final int ACCOUNTS = 10_000;

  /** Each commit writes the file at once, and not in the background during the other JVM's turn. */
  private static final String URL = "jdbc:h2:./scratch/db;WRITE_DELAY=0;RETENTION_TIME=0";

  public static void main(String[] args) throws Exception {
    try (Connection db = new org.h2.Driver().connect(URL, new Properties())) {
      db.createStatement()
          .execute(
              "create table account (id int primary key, balance bigint)"
                  + " as select x - 1, 0 from system_range(1, " + ACCOUNTS + ")");
      db.setAutoCommit(false);
      PreparedStatement add =
          db.prepareStatement("update account set balance = balance + 1 where id = ?");
      PreparedStatement read = db.prepareStatement("select balance from account where id = ?");
      long[] expected = new long[ACCOUNTS];
      Random random = new Random(0);
      Slices.serve(
          () -> {
            for (int i = 0; i < 10; i++) {
              int id = random.nextInt(ACCOUNTS);
              add.setInt(1, id);
              add.executeUpdate();
              read.setInt(1, id);
              try (ResultSet row = read.executeQuery()) {
                if (!row.next() || row.getLong(1) != ++expected[id]) {
                  throw new IllegalStateException("account " + id + " is wrong");
                }
              }
            }
            db.commit();
          });
    }
  }
}
