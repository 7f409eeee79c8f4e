package com.x.http;

import java.util.Objects;

/** A plain-text HTTP response. Final, so that no plugin code runs once a call has returned. */
public final class Reply {
  private final int status;
  private final String text;

  public Reply(int status, String text) {
    this.status = status;
    this.text = Objects.requireNonNull(text);
  }

  public int status() {
    return status;
  }

  public String text() {
    return text;
  }
}
