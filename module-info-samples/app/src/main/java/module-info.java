/** Exports nothing: the launcher runs a main class wherever it is. */
module app {
  requires com.x.api;

  uses com.x.api.Greeter;

  provides com.x.api.Greeter with
      com.x.PlainGreeter;
}
