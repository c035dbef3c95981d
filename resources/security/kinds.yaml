# What Lathe says of each kind of weakness, and the naming habits that it reads.
kinds:
  sql:
    {
      type: sql_injection,
      title: SQL injection,
      cwe: 89,
      owasp: 'A03:2021',
      severity: high,
      local: medium,
      what: a SQL query,
      needs: ["'\" ()\\;"],
      fix: 'Pass the value as a bound parameter. Choose table and column names from a fixed list.',
    }
  nosql:
    {
      type: nosql_injection,
      title: NoSQL injection,
      cwe: 943,
      owasp: 'A03:2021',
      severity: high,
      local: low,
      what: a database filter,
      needs: ['$''"(|'],
      fix: 'Convert the value to a string or number, or compare it with $eq. Do not build $where from input.',
    }
  command:
    {
      type: command_injection,
      title: Command injection,
      cwe: 78,
      owasp: 'A03:2021',
      severity: critical,
      local: medium,
      what: a command,
      needs: [';|&$`<>('],
      fix: 'Run a fixed program with a list of arguments and no shell.',
    }
  code:
    {
      type: code_injection,
      title: Code injection,
      cwe: 94,
      owasp: 'A03:2021',
      severity: critical,
      local: medium,
      what: code that is run,
      needs: ['(''"`=['],
      fix: 'Parse the input as data, or choose among fixed functions.',
    }
  template:
    {
      type: template_injection,
      title: Template injection,
      cwe: 1336,
      owasp: 'A03:2021',
      severity: critical,
      local: low,
      what: the text of a template,
      needs: ['{<#'],
      fix: 'Keep the template fixed and pass the value to it as a variable.',
    }
  ldap:
    {
      type: ldap_injection,
      title: LDAP injection,
      cwe: 90,
      owasp: 'A03:2021',
      severity: high,
      local: low,
      what: an LDAP filter,
      needs: ['()*'],
      fix: "Escape the value with the library's function for filters, or pass it as a filter argument.",
    }
  xpath:
    {
      type: xpath_injection,
      title: XPath injection,
      cwe: 643,
      owasp: 'A03:2021',
      severity: high,
      local: low,
      what: an XPath expression,
      needs: ['''"[('],
      fix: 'Pass the value as an XPath variable.',
    }
  header:
    {
      type: header_injection,
      title: Header injection,
      cwe: 113,
      owasp: 'A03:2021',
      severity: medium,
      what: a response header,
      needs: ["\n"],
      fix: 'Reject line breaks in the value, or URL-encode it.',
    }
  log:
    {
      type: log_injection,
      title: Log injection,
      cwe: 117,
      owasp: 'A09:2021',
      severity: low,
      what: a log entry,
      needs: ["\n"],
      fix: 'Take line breaks out of the value, or log it as a structured field.',
    }
  xss:
    {
      type: xss,
      title: Cross-site scripting,
      cwe: 79,
      owasp: 'A03:2021',
      severity: high,
      what: HTML,
      needs: ['<'],
      fix: 'Escape the value for HTML, or render it with a template engine that does.',
    }
  path:
    {
      type: path_traversal,
      title: Path traversal,
      cwe: 22,
      owasp: 'A01:2021',
      severity: high,
      local: low,
      what: a file path,
      needs: ['/', '.'],
      fix: 'Use only the base name, or resolve the path and check that it stays inside the intended folder.',
    }
  ssrf:
    {
      type: ssrf,
      title: Server-side request forgery,
      cwe: 918,
      owasp: 'A10:2021',
      severity: high,
      local: low,
      what: the address of a request,
      needs: ['.:@'],
      fix: 'Check the host against a fixed list, or put the value only in the path or query of a fixed address.',
    }
  redirect:
    {
      type: open_redirect,
      title: Open redirect,
      cwe: 601,
      owasp: 'A01:2021',
      severity: medium,
      what: the target of a redirect,
      needs: ['/\', '.:'],
      fix: 'Redirect only to paths of this site, or to hosts on a fixed list.',
    }
  deserialization:
    {
      type: unsafe_deserialization,
      title: Unsafe deserialisation,
      cwe: 502,
      owasp: 'A08:2021',
      severity: critical,
      local: low,
      what: a deserialiser that can run code,
      fix: "Use a format that holds only data, such as JSON, or the library's safe loader.",
    }
  xxe:
    {
      type: xxe,
      title: XML external entities,
      cwe: 611,
      owasp: 'A05:2021',
      severity: high,
      local: low,
      what: an XML parser that resolves external entities,
      needs: ['<'],
      fix: 'Turn off document types or external entities in the parser.',
    }
  prototype:
    {
      type: prototype_pollution,
      title: Prototype pollution,
      cwe: 1321,
      owasp: 'A08:2021',
      severity: high,
      what: the key of a nested assignment,
      needs: ['_'],
      fix: 'Refuse the keys __proto__, constructor and prototype, or use a Map.',
    }
  trust:
    {
      type: trust_boundary_violation,
      title: Trust boundary violation,
      cwe: 501,
      owasp: 'A04:2021',
      severity: low,
      what: the session,
      fix: 'Validate the value before it joins data that other code trusts.',
    }
  random:
    {
      type: weak_randomness,
      title: Weak randomness,
      cwe: 330,
      owasp: 'A02:2021',
      severity: medium,
      what: a generator whose output can be predicted,
      fix: 'Use a secure generator: secrets, crypto.randomBytes, SecureRandom or crypto/rand.',
    }
  hash:
    {
      type: weak_hash,
      title: Weak hash,
      cwe: 328,
      owasp: 'A02:2021',
      severity: medium,
      what: a hash that is no longer resistant to collisions,
      fix: 'Use SHA-256 or better; for passwords, scrypt, bcrypt or Argon2.',
    }
  cipher:
    {
      type: weak_cipher,
      title: Weak cipher,
      cwe: 327,
      owasp: 'A02:2021',
      severity: medium,
      what: a cipher or mode that is broken,
      fix: 'Use AES-GCM or ChaCha20-Poly1305.',
    }
  cookie:
    {
      type: insecure_cookie,
      title: Insecure cookie,
      cwe: 614,
      owasp: 'A05:2021',
      severity: low,
      what: a cookie that may travel without TLS,
      fix: 'Set the Secure attribute.',
    }
  jwt:
    {
      type: unverified_jwt,
      title: Unverified JWT,
      cwe: 347,
      owasp: 'A02:2021',
      severity: high,
      what: a token whose signature is not checked,
      fix: 'Verify the signature, with a key and a fixed list of algorithms.',
    }
  cors:
    {
      type: open_cors,
      title: Open CORS policy,
      cwe: 942,
      owasp: 'A05:2021',
      severity: medium,
      what: a policy that lets any site read responses,
      fix: 'Allow only the origins that need access.',
    }
  secret:
    {
      type: hardcoded_secret,
      title: Hard-coded secret,
      cwe: 798,
      owasp: 'A07:2021',
      severity: high,
      what: a secret that is written in the source,
      fix: 'Read it from the environment or a secret store, and replace the one that was exposed.',
    }

secrets:
  # Names are matched with an underscore between their words.
  names: '(^|_)(passw(or)?d|pwd|passphrase|secret|(api|secret|private|access|signing|encryption|auth)_?key|(auth|access|api|bearer|refresh|secret|bot)_?token)\d*$'
  notNames: '(^|_)(invalid|wrong|incorrect|forgot|reset|change|confirm|show|hide|enter|missing|label|field|param|header|key|env|prop|attr|err|error|msg|type|bad|fake|dummy|test|example|mock)_(?!secret_key)'
  placeholders: '^(x+|\*+|\.+|none|null|undefined|password|required)$|example|placeholder|your[-_ ]|xxxx|^<.*>$|\$\{|\{\{|%\(?\w*\)?s|^\$[A-Z_]+$|^https?://[^@]*$|^/'
  # In these files, only a credential of a known format is likely to be real.
  tests: '(^|/)(tests?|__tests__|e2e|fixtures)/|(^|/)test_\w+\.py$|_test\.(go|py)$|\.(test|spec)\.\w+$'
  formats:
    - '\b(AKIA|ASIA)[0-9A-Z]{16}\b'
    - '\bgh[pousr]_[A-Za-z0-9]{36}'
    - '\bgithub_pat_\w{40,}'
    - '\bglpat-[\w-]{20}'
    - '\bxox[baprs]-[\w-]{20,}'
    - '\b[sr]k_live_\w{16,}'
    - '\bsk-(ant|proj|or)-[\w-]{24,}'
    - '\bAIza[\w-]{35}'
    - '-----BEGIN [A-Z ]*PRIVATE KEY-----\s*[\w+/=]{20}'
    - '\b(postgres(ql)?|mysql|mongodb(\+srv)?|amqps?|rediss?)://[^\s:/@]+:(?!pass(word)?@)[^\s@{$%]{6,}@(?!localhost|127\.)'

unpredictable: '(^|[_\[.])(tokens?|secret|passw(or)?d|nonce|salt|otp|pin|csrf|iv|sid|(api|secret|private|access|auth|encryption|reset)_?key|(reset|verification|auth|confirm\w*|invite|activation)_?code)($|[_\[\]])|session|cookie'

escapingTags: '^(?!common-tags\.html$).*(sql|query|execute|postgres|neon|html|svg|execa|\$$)'

harmlessTypes: '^((java\.lang\.|java\.util\.|java\.math\.|java\.time\.|uuid\.|time\.|datetime\.|decimal\.)?(u?int(8|16|32|64)?|integer|long|short|float(32|64)?|double|bool|boolean|number|bigint|uuid|(big)?decimal|biginteger|date|datetime|time|duration|localdate(time)?|instant|positiveint))$'
