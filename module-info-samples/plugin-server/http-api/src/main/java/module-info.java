/** All that a plugin sees of the server. */
module com.x.http {
  exports com.x.http;
}
