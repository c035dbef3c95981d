# Models of Go's library and of common packages. docs/security-models.md explains the format.
go:
  types:
    $Request: net/http.Request $Gin.Request $Echo.Request
    $Writer: net/http.ResponseWriter $Gin.Writer
    $Header: $Writer.Header
    $Gin: github.com/gin-gonic/gin.Context
    $Echo: github.com/labstack/echo.Context
    $Fiber: github.com/gofiber/fiber.Ctx
    $Sql: >-
      {database/sql,github.com/jmoiron/sqlx}.{DB,Tx,Conn,Open,Connect} github.com/jackc/pgx.{Conn,Connect} github.com/jackc/pgx/pgxpool.{Pool,New}
      $Sql.{Begin,BeginTx,Beginx,Conn}
    $Gorm: '{gorm.io,github.com/jinzhu}/gorm.{DB,Open} $Gorm.{Model,Table,Where,Order,Select,Joins,WithContext,Limit,Offset,Preload}'
    $Client: net/http.{Client,DefaultClient}
    $Builder: strings.Builder bytes.Buffer
    $Logger: log log.{Logger,New} $Logger.{Logger,New}
    $Random: math/rand $Random.{New,Rand}
    $Template: html/template.{New,Must,Template} $Template.{Parse,Funcs}
    $TextTemplate: text/template.{New,Must,Template} $TextTemplate.{Parse,Funcs}
    $regex: regexp.Regexp
    $Squirrel: github.com/Masterminds/squirrel.{Select,Update,Delete} $Squirrel.{From,Where,Set,Join,LeftJoin,OrderBy,GroupBy,Limit,Offset,RunWith,PlaceholderFormat}

  requestState: $context

  sources:
    - safe: text
      names: >-
        $Request.{URL,Header,Body,Form,PostForm,MultipartForm,RequestURI,Host,FormValue,PostFormValue,FormFile,Cookie,Cookies,Referer,UserAgent,PathValue,BasicAuth}
        $Gin.{Query,DefaultQuery,GetQuery,QueryArray,Param,PostForm,DefaultPostForm,GetHeader,Cookie,FormFile,GetRawData,Bind,BindJSON,ShouldBind,ShouldBindJSON,ShouldBindQuery}
        $Echo.{QueryParam,Param,FormValue,Cookie,FormFile,Bind} $Fiber.{Query,Params,FormValue,Cookies,Body,BodyParser}
        github.com/gorilla/mux.Vars github.com/go-chi/chi.URLParam
    - {
        origin: local,
        safe: text,
        names: 'os.{Args,Stdin,Getenv,LookupEnv} flag.{Arg,Args,String} fmt.{Scan,Scanln}',
      }
    - {
        origin: random,
        names: '$Random.{Int,Intn,IntN,Int31,Int31n,Int63,Int63n,Uint32,Uint64,Float64,Read}',
      }

  sinks:
    - {
        kind: sql,
        names: '$Sql.{Query,QueryRow,Exec,Prepare,Queryx,QueryRowx,MustExec,NamedExec} $Gorm.{Raw,Exec,Where,Order,Select,Joins,Having,Group}',
      }
    - { kind: sql, at: 1, names: '$Sql.{Query,QueryRow,Exec,Prepare}Context $Sql.{Get,Select}' }
    - { kind: sql, at: 1, names: '$Sql.{Query,QueryRow,Exec}', when: { at: 0, matches: 'context' } }
    - {
        kind: sql,
        confidence: 0.8,
        at: 0,
        names: '*.{Query,QueryRow,Exec,Raw}',
        when: { at: 0, matches: '^\s*(select|insert|update|delete|with)\s' },
      }
    - { kind: nosql, confidence: 0.8, at: 1.$where, names: '*.{Find,FindOne}' }
    - { kind: command, look: command-line, at: 0+, names: os/exec.Command }
    - { kind: command, look: command-line, at: 1+, names: os/exec.CommandContext }
    - { kind: command, names: syscall.Exec os.StartProcess }
    - { kind: template, names: '{$Template,$TextTemplate}.Parse' }
    - {
        kind: xss,
        look: deep,
        at: -1,
        names: '$TextTemplate.Execute{,Template}',
        when: { at: 0, matches: '^\$Writer$' },
      }
    - { kind: ldap, at: 0 6, names: github.com/go-ldap/ldap.NewSearchRequest }
    - { kind: xpath, at: 1, names: 'github.com/antchfx/{xml,html}query.{Find,FindOne,Query,QueryAll}' }
    - { kind: header, at: 0 1, names: '$Header.{Set,Add} $Gin.Header' }
    - { kind: log, at: 0+, names: '$Logger.{Print,Fatal,Panic}{,f,ln}' }
    - { kind: xss, names: '$Writer.{Write,WriteString}', unless: { at: this, flag: not-html } }
    - {
        kind: xss,
        at: 1+,
        names: 'fmt.{Fprint,Fprintf,Fprintln} io.WriteString',
        when: { at: 0, matches: '^\$Writer$' },
        unless: { at: 0, flag: not-html },
      }
    - { kind: xss, names: 'html/template.{HTML,JS,HTMLAttr}' }
    - { kind: xss, at: 1, names: $Echo.HTML }
    - { kind: xss, at: 2, names: $Gin.Data, when: { at: 1, matches: html } }
    - {
        kind: path,
        names: 'os.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll,Stat,Chmod} io/ioutil.{ReadFile,WriteFile,ReadDir} {$Gin,$Echo}.File',
      }
    - { kind: path, at: 0 1, names: os.Rename }
    - { kind: path, at: 1, names: $Gin.SaveUploadedFile }
    - { kind: path, at: 2, names: net/http.ServeFile }
    - { kind: ssrf, names: '{net/http,$Client}.{Get,Post,Head,PostForm}' }
    - { kind: ssrf, at: 1, names: net/http.NewRequest net.Dial }
    - { kind: ssrf, at: 2, names: net/http.NewRequestWithContext }
    - { kind: redirect, at: 2, names: net/http.Redirect }
    - { kind: redirect, at: 1, names: '{$Gin,$Echo}.Redirect' }
    - { kind: redirect, at: 1, names: '$Header.{Set,Add}', when: { at: 0, matches: ^location$ } }
    - { kind: random, at: 1.Value, names: net/http.SetCookie }
    - {
        kind: cors,
        at: 1,
        names: '$Header.{Set,Add} $Gin.Header',
        when: { at: 0, matches: ^access-control-allow-origin$ },
      }
    - { kind: redirect, names: $Fiber.Redirect }
    - { kind: path, names: '$Fiber.{SendFile,Download} $Gin.FileAttachment $Echo.{Attachment,Inline}' }
    - { kind: path, at: 1, names: $Fiber.SaveFile }
    - { kind: sql, names: '$Squirrel.{From,Where,Join,LeftJoin,OrderBy,GroupBy,Having}' }
    - { kind: ssrf, names: net/http/httputil.NewSingleHostReverseProxy }

  flaws:
    - { kind: hash, names: 'crypto/{md5,sha1}.{New,Sum} golang.org/x/crypto/md4.New' }
    - {
        kind: cipher,
        names: 'crypto/des.New{,TripleDES}Cipher crypto/rc4.NewCipher golang.org/x/crypto/blowfish.NewCipher',
      }
    - {
        kind: cookie,
        names: net/http.SetCookie,
        when: { at: 1.Name, is: given },
        unless: [{ at: 1.Secure, matches: ^true$ }, { at: 1.Secure, is: unknown }],
      }
    - { kind: cookie, names: $Gin.SetCookie, when: { at: 5, matches: ^false$ } }
    - { kind: jwt, names: '*.ParseUnverified' }
    - {
        kind: cors,
        names: '$Header.{Set,Add} $Gin.Header',
        when: [{ at: 0, matches: ^access-control-allow-origin$ }, { at: 1, matches: '^\*$' }],
      }
    - { kind: secret, names: '*.SignedString', when: { at: 0, is: constant } }

  flags:
    - {
        sets: not-html,
        on: maker,
        names: '$Header.{Set,Add}',
        when: [{ at: 0, matches: ^content-type$ }, { at: 1, matches: 'json|text/(plain|csv)|octet-stream' }],
      }

  sanitizers:
    - {
        safe: xss,
        names: 'html.EscapeString {html,text}/template.{HTMLEscapeString,JSEscapeString} *.Sanitize',
      }
    - { safe: [xss, log, header], names: encoding/json.Marshal }
    - { safe: [log, header], names: strconv.Quote }
    - {
        safe: [xss, header, log, redirect, ssrf, path, command, sql],
        names: 'net/url.{QueryEscape,PathEscape}',
      }
    - {
        safe: path,
        names: '{path,path/filepath}.{Base,Ext} github.com/cyphar/filepath-securejoin.SecureJoin',
      }
    - { safe: normalized, names: '{path,path/filepath}.{Clean,Join,Abs,Rel,EvalSymlinks}' }
    - { safe: ldap, names: github.com/go-ldap/ldap.EscapeFilter }
    - { safe: sql, names: 'github.com/lib/pq.Quote{Identifier,Literal}' }
    # Cleaning a path that starts at the root leaves no `..` in it.
    - { safe: path, names: '{path,path/filepath}.Clean', when: { at: 0, matches: '^/…' } }
    - { safe: [ssrf, redirect], names: 'net/url.URL.{Path,RawQuery,Fragment}=' }

  guards:
    - {
        safe: all,
        names: 'strconv.{Atoi,ParseInt,ParseUint,ParseFloat} github.com/google/uuid.Parse net.ParseIP unicode.{IsLetter,IsDigit}',
      }
    - { safe: path, names: path/filepath.IsLocal }

  behaviours:
    - does: clean
      names: >-
        strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool} github.com/google/uuid.Parse net.ParseIP time.Parse int int32 int64 uint uint64 float64 cap
        crypto/sha256.Sum256 net/http.Error $Request.Context $Client.Do *.{First,Find,FindOne,Sum}
    - { does: same, names: 'make new string strings.{TrimSpace,ToLower,ToUpper} errors.New' }
    - { does: text, names: '*.{String,Bytes}' }
    - {
        does: derive,
        names: '{path,path/filepath}.Join net/url.Parse {io,io/ioutil}.ReadAll strings.{Split,Fields,TrimPrefix,TrimSuffix} fmt.{Sprint,Sprintln}',
      }
    - { does: decode, names: 'net/url.{QueryUnescape,PathUnescape} html.UnescapeString' }
    - { does: exit, names: 'panic os.Exit $Logger.{Fatal,Panic}{,f,ln}' }
    - { does: fill, at: 0 this, names: '*.{Decode,Read}' }
    - { does: fill, at: 1 0, names: '{encoding/json,encoding/xml}.Unmarshal io.ReadFull' }
    - { does: fill, names: copy io.Copy }
    - {
        does: fill,
        at: 0 result,
        names: '$Gin.{Bind,BindJSON,ShouldBind,ShouldBindJSON,ShouldBindQuery} $Echo.Bind $Fiber.BodyParser fmt.{Scan,Scanln} $Random.Read',
      }
    - { does: host, names: '*.{Host,Hostname}' }
    - { does: format, names: 'fmt.{Sprintf,Errorf}' }
    - { does: join, at: 1 0, names: strings.Join }
    - { does: write, names: '$Builder.{WriteString,Write,WriteByte,WriteRune}' }
    - { does: write-formatted, names: fmt.Fprintf, when: { at: 0, matches: '^\$Builder$' } }
    - { does: clear, names: $Builder.Reset }
    - { does: concatenate, names: append }
    - { does: pop, names: delete }
    - { does: get, names: '*.{Get,Load}' }
    - { does: put, names: '*.{Set,Store}' }
    - { does: put-in-context, at: 1 2, names: context.WithValue }
    - { does: put-in-context, at: 0 1, names: '{$Gin,$Echo}.Set' }
    - {
        does: get-from-context,
        at: 0,
        names: '{$Request.Context,context.Context}.Value $Gin.{Get,MustGet,GetString} $Echo.Get',
      }
    - { does: length, names: len }
    - { does: contains, names: '{strings,slices}.Contains' }
    - { does: equals, names: strings.EqualFold }
    - { does: starts-with, names: strings.HasPrefix }
    - { does: replace, names: 'strings.{Replace,ReplaceAll}' }
    - { does: replace-matches, at: 0 this 1, names: $regex.ReplaceAllString }
    - { does: regex, names: 'regexp.{MustCompile,Compile}' }
    - { does: match, names: 'regexp.MatchString $regex.{MatchString,Match}' }
    - { does: same, at: 1, names: path/filepath.Rel }
    - { does: folder, names: '{path,path/filepath}.Dir' }
    - { does: some, names: slices.ContainsFunc }
    - { does: same, names: '{path,path/filepath}.{Clean,Abs,EvalSymlinks}' }
    - { does: ends-with, names: strings.HasSuffix }
