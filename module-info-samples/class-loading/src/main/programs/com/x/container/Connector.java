package com.x.container;

/** A part of the container, which no application should see. */
public class Connector {}
