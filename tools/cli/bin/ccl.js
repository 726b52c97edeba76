#!/usr/bin/env node
// This file exists before the build does, so that installing can link it.
import '../dist/main.js';
