package com.x.json;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.x.api.Greeter;

/** Greets in JSON, and says which Jackson wrote it. */
public final class JsonGreeter implements Greeter {
  private final ObjectMapper mapper = new ObjectMapper();

  @Override
  public String greet(String name) {
    return mapper
        .createObjectNode()
        .put("hello", name)
        .put("jackson", mapper.version().toString())
        .toString();
  }
}
