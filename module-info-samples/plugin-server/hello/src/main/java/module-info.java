/** A plugin that is a module. */
module com.x.hello {
  requires com.x.http;

  provides com.x.http.Plugin with
      com.x.hello.Hello;
}
