package stage;

import java.sql.*;
import java.util.Properties;

/** A JDBC driver for no database. */
public class Driver implements java.sql.Driver {
  public Connection connect(String url, Properties info) { return null; }
  public boolean acceptsURL(String url) { return false; }
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) { return null; }
  public int getMajorVersion() { return 1; }
  public int getMinorVersion() { return 0; }
  public boolean jdbcCompliant() { return false; }
  public java.util.logging.Logger getParentLogger() { return null; }
}
