# shellcheck shell=bash
# What bin/demo and bin/bench share. They set $root to the checkout before they read it.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

fail() {
  echo "$*" >&2
  exit 1
}

# require WHAT MAJOR MINOR COMMAND...: the first number that the command prints is the version.
require() {
  local what=$1 major=$2 minor=$3 printed
  shift 3
  command -v "$1" >/dev/null || fail "$what or later is needed, but $1 was not found."
  printed=$("$@" 2>&1 | grep -v '^Picked up ') || true
  [[ $printed =~ ([0-9]+)(\.([0-9]+))? ]] || fail "$what or later is needed, but $1 does not run."
  ((BASH_REMATCH[1] * 1000 + ${BASH_REMATCH[3]:-0} >= major * 1000 + minor)) ||
    fail "$what or later is needed, but $1 is ${BASH_REMATCH[0]}."
}

require_tools() {
  require "JDK 25" 25 0 "${java}c" -version
  require "Maven 3.10" 3 10 mvn --batch-mode --version
  require "Node.js 26" 26 0 node --version
}

# build MAVEN_ARGUMENTS...: compiles and packages, with no tests or linters, and is quiet on success.
build() {
  local output status=0
  echo "Building (the first time, this downloads SeaTunnel and the libraries)..." >&2
  # Only the optimizing compiler uses the processor's own instructions for TLS and checksums.
  output=$(cd "${root:?}" && MAVEN_OPTS="-XX:TieredStopAtLevel=4 ${MAVEN_OPTS:-}" mvn --batch-mode --quiet --threads 4 \
    -Daether.dependencyCollector.bf.threads=16 -Daether.connector.basic.threads=16 \
    -Dquick -DskipTests --also-make "$@" 2>&1) || status=$?
  # The next full build would otherwise find these classes up to date, and not lint them.
  rm -rf "$root"/{,benchmarks/}*/target/maven-status/maven-compiler-plugin/compile
  ((status == 0)) || fail "$output"
}

# launch MODULE JAVA_ARGUMENTS...: runs a class of a module that is built.
launch() {
  local target=${root:?}/$1/target
  shift
  "$java" -Dproject.root="$root" -cp "$target/classes:$(<"$target/test-classpath.txt")" "$@"
}
