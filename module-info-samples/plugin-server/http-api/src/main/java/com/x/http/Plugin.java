package com.x.http;

import java.io.IOException;

/** Answers the requests under one name. Many threads call it at once. */
public interface Plugin {
  /** Answers {@code GET /NAME/path}. The path is decoded, and may be empty. */
  Reply get(String path) throws IOException;
}
