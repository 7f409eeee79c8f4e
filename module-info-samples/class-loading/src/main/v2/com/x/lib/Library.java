package com.x.lib;

public class Library {
  public String newFeature() {
    return "the new feature works";
  }

  @Override
  public String toString() {
    return "version 2";
  }
}
