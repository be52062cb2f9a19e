# shellcheck shell=bash
# What bin/demo and bin/bench share. They set $root to the checkout before they read it.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$*" >&2
  exit 1
}

# require COMMAND WHAT
require() {
  command -v "$1" >/dev/null || fail "$2 is needed, but $1 was not found."
}

require_tools() {
  require "${java}c" "A JDK, 17 or later,"
  require mvn "Maven"
  local version
  version=$("${java}c" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
  ((version >= 17)) || fail "A JDK, 17 or later, is needed, but ${java}c is older."
}

# build MAVEN_ARGUMENTS...: compiles and packages, with no tests or linters, and is quiet on success.
build() {
  local output
  echo "Building (the first time, this downloads SeaTunnel and the libraries)..." >&2
  output=$(cd "${root:?}" && mvn --batch-mode --quiet -DskipTests --also-make "$@" 2>&1) ||
    fail "$output"
}

# launch MODULE JAVA_ARGUMENTS...: runs a class of a module that is built.
launch() {
  local target=${root:?}/$1/target
  shift
  "$java" -Dproject.root="$root" -cp "$target/classes:$(<"$target/test-classpath.txt")" "$@"
}
