@groovy.transform.Canonical class Point { int x, y }
println((1..2).collect { new Point(it, it * it) })
println Eval.me('6 * 7')
