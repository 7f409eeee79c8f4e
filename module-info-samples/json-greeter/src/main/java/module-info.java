/** A plugin. Each layer that lists it chooses its own Jackson. */
module com.x.json {
  requires com.fasterxml.jackson.databind;
  requires com.x.api;

  provides com.x.api.Greeter with
      com.x.json.JsonGreeter;
}
