// Starts the page, or says why this browser cannot run it. Old browsers must be able to read this
// file, so it is no module and uses no recent syntax.
/* eslint no-var: off */
(function () {
  // The smallest modules that use each feature: a v128 result, and `try … end`.
  var HEAD = [0, 97, 115, 109, 1, 0, 0, 0];
  var SIMD = [1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];
  var EXCEPTIONS = [1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 7, 1, 5, 0, 6, 64, 11, 11];

  var STALL_MS = 15000;

  /** @param {number[]} sections */
  function runs(sections) {
    return WebAssembly.validate(new Uint8Array(HEAD.concat(sections)));
  }

  function missingFeature() {
    if (typeof WebAssembly !== "object") return "WebAssembly";
    if (!runs(SIMD)) return "WebAssembly's vector instructions (SIMD)";
    if (!runs(EXCEPTIONS)) return "WebAssembly's exceptions";
    return typeof Worker === "function" ? "" : "Web Workers";
  }

  /** @param {string} sentence */
  function say(sentence) {
    /** @type {HTMLElement} */ (document.getElementById("loading")).textContent = sentence;
  }

  var missing = missingFeature();
  if (missing) {
    say(
      "This browser cannot run tilecode, because it lacks " +
        missing +
        " or has that turned off. Safari 16.6, Chrome 108, Firefox 121 and later ones can.",
    );
  } else if (location.protocol === "file:") {
    say("Browsers cannot run tilecode from a folder on disk: put the folder on a web server.");
  } else {
    var own = /** @type {HTMLScriptElement} */ (document.currentScript);
    var script = document.createElement("script");
    script.type = "module";
    script.src = own.src.replace(/check\.js$/, "site.js");
    script.onerror = function () {
      clearTimeout(stall);
      say("Part of the page did not arrive. Check the connection, and reload.");
    };
    document.head.appendChild(script);
    var stall = setTimeout(function () {
      say("Loading has stalled. If it does not go on, check the connection and reload.");
    }, STALL_MS);
  }
})();
