package com.x.common;

/** A library for the container and for every application. */
public class Logging {}
