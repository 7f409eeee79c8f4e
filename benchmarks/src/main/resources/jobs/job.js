print(JSON.stringify({squares: [1, 2, 3].map(function (n) { return n * n; })}));
new java.lang.Runnable({run: function () { print("from an adapter"); }}).run();
