package guest;

import java.io.*;
import java.util.concurrent.Callable;

/** A guest defines it at run time and hands it over, and then the host calls it. */
public class Reader implements Callable<Object> {
  private final String name;

  public Reader(String name) { this.name = name; }

  public Object call() throws IOException { return new File(name).length(); }
}
