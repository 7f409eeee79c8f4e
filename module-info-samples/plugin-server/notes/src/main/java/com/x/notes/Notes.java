package com.x.notes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.x.http.Plugin;
import com.x.http.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Serves text files. It follows any link, so only its policy keeps it in its directory. */
public final class Notes implements Plugin {
  private final Path directory = Paths.get(System.getProperty("plugin.data"));

  @Override
  public Reply get(String path) throws IOException {
    try {
      return new Reply(200, new String(Files.readAllBytes(directory.resolve(path)), UTF_8));
    } catch (NoSuchFileException e) {
      return new Reply(404, "There is no such note.\n");
    }
  }
}
