# Models of Java's library, Servlets, Spring and common packages. docs/security-models.md explains the format.
java:
  types:
    $Request: '{javax,jakarta}.servlet.{ServletRequest,http.HttpServletRequest,http.HttpServletRequestWrapper} org.springframework.web.context.request.WebRequest'
    $Response: '{javax,jakarta}.servlet.{ServletResponse,http.HttpServletResponse}'
    $Page: $Response.{getWriter,getOutputStream} $Page.{append,printf,format} {javax,jakarta}.servlet.{jsp.JspWriter,ServletOutputStream}
    $Session: '{javax,jakarta}.servlet.http.HttpSession $Request.getSession'
    $Cookie: '{javax,jakarta}.servlet.http.Cookie'
    $Sql: >-
      java.sql.{Connection,Statement,PreparedStatement,CallableStatement,DriverManager.getConnection} javax.sql.DataSource.getConnection
      $Sql.{createStatement,prepareStatement,prepareCall} org.springframework.jdbc.core.{JdbcTemplate,JdbcOperations,namedparam.NamedParameterJdbcTemplate,simple.JdbcClient}
      {javax,jakarta}.persistence.EntityManager org.hibernate.{Session,SessionFactory.openSession,SessionFactory.getCurrentSession}
    $Runtime: java.lang.Runtime java.lang.Runtime.getRuntime $Runtime.getRuntime
    $Process: java.lang.ProcessBuilder
    $File: java.io.File java.nio.file.{Path,Paths.get} $File.{of,resolve,normalize,toPath,toFile,toAbsolutePath,toRealPath,getCanonicalFile,getAbsoluteFile,getParentFile}
    $Directory: javax.naming.{directory.{,Initial}DirContext,ldap.{,Initial}LdapContext} org.springframework.ldap.core.LdapTemplate
    $XPath: javax.xml.xpath.XPath *.newXPath
    $Xml: >-
      javax.xml.parsers.{DocumentBuilder,SAXParser}{,Factory} javax.xml.stream.XMLInputFactory org.xml.sax.{XMLReader,helpers.XMLReaderFactory}
      org.dom4j.io.SAXReader org.jdom2.input.SAXBuilder $Xml.{newInstance,newFactory,newDocumentBuilder,newSAXParser,getXMLReader,createXMLReader}
    $Random: java.util.{Random,SplittableRandom,concurrent.ThreadLocalRandom} $Random.current
    $SecureRandom: java.security.SecureRandom $SecureRandom.{getInstance,getInstanceStrong}
    $Logger: >-
      {org.slf4j,java.util.logging,org.apache.log4j,org.apache.logging.log4j}.Logger org.apache.commons.logging.Log
      {org.slf4j.LoggerFactory,org.apache.logging.log4j.LogManager}.getLogger $Logger.getLogger
    $Url: java.net.{URL,URI} $Url.{create,toURL,toURI}
    $Rest: org.springframework.web.client.RestTemplate
    $Builder: java.lang.{StringBuilder,StringBuffer} java.io.StringWriter
    $Properties: java.util.Properties
    $Script: javax.script.ScriptEngine *.getEngineByName groovy.lang.GroovyShell
    $regex: java.util.regex.Pattern
    $WebClient: >-
      org.springframework.web.{reactive.function.client.WebClient,client.RestClient} $WebClient.{create,builder,build,baseUrl,get,post,put,delete,patch}
    $Entity: org.springframework.http.ResponseEntity $Entity.{ok,status,badRequest,header,headers}

  handlers:
    - { decoratedBy: '@{Get,Post,Put,Delete,Patch,Request}Mapping', parameters: [input], returns: xss }
    - { decoratedBy: '@{GET,POST,PUT,DELETE}', parameters: [input] }
    - { signature: '^main\(\w+\)', parameters: [arguments] }

  parameters:
    input: '@{RequestParam,PathVariable,RequestBody,RequestHeader,CookieValue,RequestPart,ModelAttribute,MatrixVariable,QueryParam,PathParam,FormParam,HeaderParam,CookieParam}'
    trusted: '@{AuthenticationPrincipal,Value,Context,SessionAttribute,RequestAttribute}'

  requestState: $Request

  sources:
    - safe: text
      names: >-
        $Request.{getParameter,getParameterValues,getParameterMap,getParameterNames,getHeader,getHeaders,getHeaderNames,getCookies,getQueryString}
        $Request.{getInputStream,getReader,getPathInfo,getRequestURI,getRequestURL,getPart,getParts,getRequestedSessionId}
    - { origin: local, safe: text, names: 'java.lang.System.{getenv,in,console}' }
    - origin: random
      names: >-
        java.lang.Math.random $Random.{nextInt,nextLong,nextDouble,nextFloat,nextGaussian,nextBytes,ints,longs}
        org.apache.commons.lang{,3}.RandomStringUtils.random{,Alphanumeric,Alphabetic,Numeric}

  sinks:
    - kind: sql
      names: >-
        $Sql.{execute,executeQuery,executeUpdate,executeLargeUpdate,addBatch,prepareStatement,prepareCall,nativeSQL,createQuery,createNativeQuery,createSQLQuery}
        $Sql.{query,queryForObject,queryForList,queryForMap,queryForRowSet,queryForInt,queryForLong,queryForStream,update,batchUpdate,sql}
    - {
        kind: sql,
        confidence: 0.8,
        names: '*.{executeQuery,executeUpdate,prepareStatement,createNativeQuery,createSQLQuery}',
      }
    - {
        kind: nosql,
        names: 'org.bson.Document.parse com.mongodb.BasicDBObject.parse org.springframework.data.mongodb.core.query.BasicQuery',
      }
    - { kind: command, look: command-line, names: $Runtime.exec }
    # The environment decides which programs and libraries a command loads.
    - { kind: command, look: deep, at: 1, names: $Runtime.exec }
    - { kind: command, look: command-line, at: 0+, names: java.lang.ProcessBuilder $Process.command }
    - {
        kind: code,
        names: '$Script.{eval,evaluate,parse} *.parseExpression ognl.Ognl.getValue org.mvel2.MVEL.eval',
      }
    - { kind: template, at: 3, names: 'org.apache.velocity.app.Velocity{,Engine}.evaluate' }
    - { kind: template, at: 1, names: freemarker.template.Template }
    - { kind: ldap, at: 0 1, names: $Directory.search }
    - { kind: xpath, names: '$XPath.{compile,evaluate,evaluateExpression} *.{selectNodes,selectSingleNode}' }
    - { kind: header, at: 0 1, names: '$Response.{setHeader,addHeader}' }
    - { kind: log, at: 0+, names: '$Logger.{trace,debug,info,warn,warning,error,severe,fatal,fine,log}' }
    - {
        kind: xss,
        look: deep,
        at: 0+,
        names: '$Page.{print,println,printf,format,write,append}',
        unless: { at: this, flag: not-html },
      }
    - kind: path
      names: >-
        java.io.{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile} java.util.zip.ZipFile org.springframework.core.io.FileSystemResource
        java.nio.file.Files.{newInputStream,newOutputStream,newBufferedReader,newBufferedWriter,readAllBytes,readAllLines,readString,lines,write,writeString}
        java.nio.file.Files.{delete,deleteIfExists,createFile,createDirectory,createDirectories,list,walk,exists} *.transferTo
        org.apache.commons.io.FileUtils.{readFileToString,readFileToByteArray,writeStringToFile,writeByteArrayToFile,deleteDirectory}
    - { kind: path, at: 1, names: 'java.nio.file.Files.{copy,move}' }
    - {
        kind: path,
        names: 'java.nio.file.Files.{copy,move} java.util.Scanner java.io.PrintWriter',
        when: { at: 0, matches: '^\$File$' },
      }
    - {
        kind: path,
        at: this,
        names: '$File.{exists,delete,createNewFile,mkdir,mkdirs,list,listFiles,renameTo,isFile,isDirectory}',
      }
    - { kind: ssrf, at: this, names: '$Url.{openConnection,openStream,getContent}' }
    - kind: ssrf
      names: >-
        $Rest.{getForObject,getForEntity,postForObject,postForEntity,exchange,put,delete} java.net.{Socket,http.HttpRequest.newBuilder{,.uri}}
        org.apache.http.client.methods.Http{Get,Post,Put,Delete} okhttp3.Request.Builder.url org.jsoup.Jsoup.connect
    - { kind: redirect, names: $Response.sendRedirect org.springframework.web.servlet.view.RedirectView }
    - {
        kind: redirect,
        at: 1,
        names: '$Response.{setHeader,addHeader}',
        when: { at: 0, matches: ^location$ },
      }
    - {
        kind: deserialization,
        names: 'java.io.ObjectInputStream java.beans.XMLDecoder *.fromXML org.apache.commons.lang{,3}.SerializationUtils.deserialize',
      }
    - {
        kind: xxe,
        names: '$Xml.{parse,read,build,createXMLStreamReader,createXMLEventReader}',
        unless: { at: this, flag: hardened },
      }
    - { kind: trust, at: 0 1, names: '$Session.{setAttribute,putValue}' }
    - { kind: random, at: 1, names: '$Session.{setAttribute,putValue} {javax,jakarta}.servlet.http.Cookie' }
    - { kind: random, names: 'javax.crypto.spec.{SecretKeySpec,IvParameterSpec}' }
    - {
        kind: cors,
        at: 1,
        names: '$Response.{setHeader,addHeader}',
        when: { at: 0, matches: ^access-control-allow-origin$ },
      }
    - {
        kind: redirect,
        names: '<return> org.springframework.web.servlet.ModelAndView',
        when: { at: 0, matches: '^redirect:' },
      }
    - { kind: ssrf, names: '$WebClient.{uri,create,baseUrl}' }
    - { kind: xss, names: '$Entity.{ok,body}', when: { at: 0, matches: '<\w' } }

  flaws:
    - {
        kind: hash,
        names: java.security.MessageDigest.getInstance,
        when: { at: 0, matches: '^(md[245]|sha-?1?)$' },
      }
    - {
        kind: hash,
        names: 'org.apache.commons.codec.digest.DigestUtils.{md2,md5,sha,sha1}{,Hex} com.google.common.hash.Hashing.{md5,sha1}',
      }
    - {
        kind: cipher,
        names: javax.crypto.Cipher.getInstance,
        when: { at: 0, matches: '^(des(ede)?|tripledes|rc[24]|arcfour|blowfish)(/|$)|^aes(/ecb|$)' },
      }
    - {
        kind: cookie,
        names: $Response.addCookie,
        when: { at: 0, flag: new },
        unless: { at: 0, flag: secure },
      }
    - {
        kind: jwt,
        names: 'com.auth0.jwt.{JWT.decode,algorithms.Algorithm.none} *.{parseClaimsJwt,parseUnsecuredClaims}',
        confidence: 0.75,
      }
    - {
        kind: cors,
        names: '$Response.{setHeader,addHeader}',
        when: [{ at: 0, matches: ^access-control-allow-origin$ }, { at: 1, matches: '^\*$' }],
      }
    - {
        kind: cors,
        names: '*.{allowedOrigins,addAllowedOrigin,allowedOriginPatterns,setAllowedOrigins}',
        when: { at: 0 0.0, matches: '^\*$' },
      }
    - { kind: secret, names: java.sql.DriverManager.getConnection, when: { at: 2, is: constant } }
    - {
        kind: secret,
        names: 'com.auth0.jwt.algorithms.Algorithm.HMAC{256,384,512} javax.crypto.spec.SecretKeySpec',
        when: { at: 0, is: constant },
      }

  flags:
    - { sets: new, on: result, names: '{javax,jakarta}.servlet.http.Cookie' }
    - { sets: secure, names: $Cookie.setSecure, unless: { at: 0, matches: ^false$ } }
    - {
        sets: not-html,
        names: $Response.setContentType,
        when: { at: 0, matches: 'json|text/(plain|csv)|octet-stream' },
      }
    - {
        sets: hardened,
        names: $Xml.setFeature,
        when: [{ at: 0, matches: disallow-doctype-decl }, { at: 1, matches: ^true$ }],
      }
    - {
        sets: hardened,
        names: '$Xml.{setFeature,setProperty,setAttribute}',
        when:
          [
            { at: 0, matches: 'external-general-entities|SUPPORT_?DTD|EXTERNAL_?(ENTITIES|DTD)' },
            { at: 1, matches: '^(|.*false)$' },
          ],
      }

  sanitizers:
    - safe: xss
      names: >-
        *.{encodeForHTML,encodeForHTMLAttribute,encodeForJavaScript,htmlEscape,escapeHtml,escapeHtml3,escapeHtml4,escapeXml,escapeXml10,escapeXml11}
        org.owasp.encoder.Encode.for{Html,HtmlContent,HtmlAttribute,JavaScript,Xml} org.jsoup.Jsoup.clean
    - { safe: sql, names: '*.encodeForSQL' }
    - { safe: ldap, names: '*.{encodeForLDAP,encodeForDN,filterEncode}' }
    - { safe: xpath, names: '*.encodeForXPath' }
    - { safe: command, names: '*.encodeForOS' }
    - {
        safe: [xss, header, log, redirect, ssrf, path, command, sql, xpath, ldap],
        names: 'java.net.URLEncoder.encode *.encodeForURL',
      }
    - { safe: path, names: '$File.{getName,getFileName} org.apache.commons.io.FilenameUtils.getName' }
    - { safe: normalized, names: '$File.{normalize,toRealPath,getCanonicalPath,getCanonicalFile}' }
    - { safe: text, names: java.net.URLDecoder.decode }

  guards:
    - {
        safe: all,
        on: return,
        names: 'java.lang.{Integer.parseInt,Long.parseLong,Double.parseDouble} java.util.UUID.fromString',
      }
    - {
        safe: all,
        names: 'java.lang.Character.{isDigit,isLetter,isLetterOrDigit} org.apache.commons.lang{,3}.StringUtils.{isNumeric,isAlpha,isAlphanumeric}',
      }

  behaviours:
    - does: clean
      names: >-
        java.lang.{Integer,Long,Short,Double,Float,Boolean}.{valueOf,parseInt,parseLong,parseShort,parseDouble,parseFloat,parseBoolean} java.util.UUID.fromString
        java.time.LocalDate{,Time}.parse $Sql.{setString,setObject} $Request.getRequestDispatcher
        *.{hashCode,getClass,isEmpty,isBlank,isPresent,compareTo,digest,setParameter,findBy*,findAll*,findOne*,existsBy*,countBy*,getBy*,save}
    - {
        does: same,
        names: 'java.util.{Objects.requireNonNull,Collections.{unmodifiable,synchronized}{List,Map,Set}} java.util.concurrent.CompletableFuture.completedFuture',
      }
    - {
        does: same,
        names: '*.{trim,strip,toLowerCase,toUpperCase,intern,getBytes,clone,stream,iterator,toList,toArray,sorted,distinct,findFirst,findAny} $list.collect $File.{toPath,toFile}',
      }
    - { does: text, names: '*.toString java.lang.String{,.valueOf}' }
    - {
        does: derive,
        names: 'java.io.{File,InputStreamReader,BufferedReader,StringReader} java.nio.file.Paths.get $File.{of,resolve} java.net.{URL,URI} $Url.create',
      }
    - { does: decode, names: 'java.net.URLDecoder.decode *.{unescapeHtml,unescapeHtml4,htmlUnescape}', at: 0 }
    - { does: exit, names: java.lang.System.exit }
    - { does: fill, at: 0 this, names: '*.{read,readFully}' }
    - { does: fill, at: 2 0, names: java.lang.System.arraycopy }
    - { does: fill, at: 0 result, names: $Random.nextBytes }
    - { does: host, names: '*.getHost' }
    - { does: slice, names: '*.{substring,subList}' }
    - { does: format, names: 'java.lang.String.format java.text.MessageFormat.format *.formatted' }
    - { does: join, names: java.lang.String.join }
    - { does: builder, names: 'java.lang.{StringBuilder,StringBuffer} java.io.StringWriter' }
    - { does: write, names: '$Builder.{append,write} *.concat' }
    - { does: shuffle, names: '$Builder.{insert,replace,reverse} $list.{sort,removeIf,removeAll}' }
    - {
        does: list,
        names: 'java.util.{ArrayList,LinkedList,Vector,Stack,ArrayDeque,HashSet,LinkedHashSet,TreeSet,PriorityQueue} java.util.{List,Set}.copyOf java.util.{Arrays.stream,Optional.empty}',
      }
    - {
        does: list-of,
        names: 'java.util.{Arrays.asList,List.of,Set.of,stream.Stream.of,Collections.singleton{,List},Optional.of{,Nullable},concurrent.atomic.AtomicReference}',
      }
    - { does: map, names: 'java.util.{HashMap,LinkedHashMap,TreeMap,Hashtable,concurrent.ConcurrentHashMap}' }
    - { does: map-of, names: 'java.util.{Map.of,Collections.singletonMap}' }
    - { does: append, names: '*.{add,addLast,addElement,offer,push} $list.set' }
    - { does: insert, names: $list.add, when: { at: 1, is: given } }
    - { does: append, names: $list.add, unless: { at: 1, is: given } }
    - { does: put, names: $list.set, when: { at: 1, is: given } }
    - { does: prepend, names: '*.addFirst' }
    - { does: extend, names: '*.addAll' }
    - { does: merge, names: '*.putAll' }
    - { does: clear, names: '*.clear' }
    - { does: clear, names: $Builder.setLength, when: { at: 0, matches: ^0$ } }
    - { does: pop, names: '*.remove' }
    - { does: get, names: '*.{get,getOrDefault,getAttribute,elementAt,charAt}' }
    - { does: put, names: '*.{put,setAttribute,setProperty}' }
    - { does: put-if-absent, names: '*.putIfAbsent' }
    - { does: element, names: '$list.{next,peek,poll,pop,getFirst,getLast,orElseThrow,orElse}' }
    - { does: first, names: '$entry.getKey $matcher.matches' }
    - { does: second, names: '$entry.getValue $matcher.find' }
    - { does: keys, names: '*.keySet' }
    - { does: values, names: $map.values }
    - { does: entries, names: '*.entrySet' }
    - { does: length, names: '*.{length,size}' }
    - { does: transform, names: '*.{map,forEach,ifPresent}' }
    - { does: select, names: '*.filter' }
    - { does: await, names: '*.{thenApply,thenAccept,thenCompose}' }
    - { does: contains, names: '*.{contains,containsKey}' }
    - { does: index-of, names: '*.indexOf' }
    - { does: equals, names: '*.{equals,equalsIgnoreCase} java.util.Objects.equals' }
    - { does: starts-with, names: '*.startsWith' }
    - { does: replace, names: '*.replace' }
    - { does: replace-matches, names: '*.replaceAll' }
    - { does: regex, at: 0, names: $regex.compile }
    - { does: match-whole, at: 0 this, names: '*.matches' }
    - { does: match-whole, at: 0 1, names: $regex.matches }
    - { does: matcher, names: $regex.matcher }
    - { does: property, names: $Properties.getProperty }
    - { does: folder, names: '$File.{getParent,getParentFile}' }
    - { does: every, names: '*.allMatch' }
    - { does: some, names: '*.anyMatch' }
    - { does: same, names: '$File.{normalize,toRealPath,toAbsolutePath,getCanonicalPath,getCanonicalFile}' }
    - { does: ends-with, names: '*.endsWith' }
    - {
        does: assume,
        names: 'com.google.common.base.Preconditions.check{Argument,State} org.springframework.util.Assert.{isTrue,state} org.apache.commons.lang{,3}.Validate.isTrue',
      }
    - { does: derive, names: '$WebClient.{get,put}' }
