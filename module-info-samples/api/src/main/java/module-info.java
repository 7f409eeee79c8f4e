/** What the application and its plugins agree on. Loaded once, in a layer that they all see. */
module com.x.api {
  exports com.x.api;
}
