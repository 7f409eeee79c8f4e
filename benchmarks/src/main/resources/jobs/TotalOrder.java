package job;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.util.List;

/** Binds a JSON file to objects, and writes another object as JSON. */
public class TotalOrder {
  public static class Order {
    public String customer;
    public List<Line> lines;
  }

  public static class Line {
    public String item;
    public int count;
    public int price;
  }

  public static class Bill {
    public String customer;
    public int total;
  }

  public static void main(String[] args) throws Exception {
    ObjectMapper mapper = new ObjectMapper();
    Order order = mapper.readValue(new File("order.json"), Order.class);
    Bill bill = new Bill();
    bill.customer = order.customer;
    for (Line line : order.lines) {
      bill.total += line.count * line.price;
    }
    System.out.println(mapper.writeValueAsString(bill));
  }
}
