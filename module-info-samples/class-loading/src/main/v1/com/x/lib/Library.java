package com.x.lib;

public class Library {
  @Override
  public String toString() {
    return "version 1";
  }
}
