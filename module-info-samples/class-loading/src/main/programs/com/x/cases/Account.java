package com.x.cases;

/** Case 12: a class with a little of everything. */
public final class Account implements Comparable<Account> {
  public static final String CURRENCY = "EUR";

  static {
    System.out.println("Account is initialised");
  }

  private long balance;

  @Override
  public int compareTo(Account other) {
    return Long.compare(balance, other.balance);
  }
}
