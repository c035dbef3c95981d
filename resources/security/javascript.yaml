# Models of JavaScript, Node, browsers and common packages. docs/security-models.md explains the format.
javascript:
  types:
    $Request: req express.Request fastify.FastifyRequest next.NextApiRequest {http,https}.IncomingMessage $Context.{request,req}
    $Response: res express.Response next.NextApiResponse {http,https}.ServerResponse $Response.{status,type,set,header,contentType,cookie,writeHead,setHeader} $Context.res
    $Reply: fastify.FastifyReply $Reply.{code,status,type,header,headers}
    $WebRequest: Request next/server.NextRequest $WebEvent.request
    $Context: koa.Context next.GetServerSidePropsContext
    $Server: express express.Router express.{Application,Express} $Server.{Router,route,use,get,post,put,delete,patch}
    $Fastify: fastify fastify.{fastify,FastifyInstance} $Fastify.{fastify,FastifyInstance}
    $Session: $Request.session
    $Fs: fs fs/promises fs-extra $Fs.promises
    $Shell: child_process
    $Sql: >-
      {mysql,mysql2,mysql2/promise}.{createConnection,createPool} pg.{Pool,Client} sqlite3.{,verbose.}Database better-sqlite3 knex knex.()
      sequelize sequelize.Sequelize typeorm.DataSource $Sql.{promise,connect,getConnection,Sequelize}
    $Http: axios got ky superagent needle request $Http.create
    $Location: location {window,document}.location
    $Logger: console winston winston.createLogger pino $Logger.{createLogger,child} $Request.log
    $Events: events events.EventEmitter
    $Lodash: lodash underscore lodash-es
    $Shape: zod.{,z.}{object,strictObject} joi.object $Shape.{strict,strip,partial,required,refine,superRefine,optional}
    $Text: zod.{,z.}{,coerce.}string joi.string $Text.{regex,pattern,required,min,max,length,trim,nonempty,email,url,toLowerCase,optional,nullable,default}
    $Harmless: >-
      zod.{,z.}{,coerce.}{number,int,bigint,boolean,date,enum,nativeEnum,literal,uuid} $Text.{uuid,cuid,ulid,datetime,valid,alphanum,hex} joi.{number,boolean,date}
      $Harmless.{int,integer,required,min,max,gt,gte,lt,lte,positive,nonnegative,optional,nullable,default,catch}
    $Hono: hono.Hono $Hono.{get,post,put,delete,patch,use,basePath,route}
    $HonoContext: hono.Context
    $WebEvent: '@sveltejs/kit.RequestEvent astro.APIContext {@remix-run/node,react-router}.{Loader,Action}FunctionArgs'
    $Sockets: socket.io socket.io.{Server,()} $Sockets.{Server,of} ws.{Server,WebSocketServer}
    $Socket: socket.io.Socket
    $Procedure: '@trpc/server.initTRPC.{,context.}create.procedure $Procedure.{input,output,use,meta}'
    $QueryBuilder: '*.createQueryBuilder $QueryBuilder.{select,addSelect,from,where,andWhere,orWhere,having,orderBy,addOrderBy,groupBy,leftJoin,innerJoin,leftJoinAndSelect,innerJoinAndSelect,skip,take,limit,offset,update,delete,set}'
    $ClientRouter: react-router react-router-dom
    $List: zod.{,z.}array $List.{min,max,length,nonempty,optional,default}
    $Document: mongoose.model.() $Document.save

  requestState: $Request $Response.locals $Context.state $Session

  handlers:
    - {
        registeredBy: '$Server.{get,post,put,delete,patch,all,use,options} {http,https}.createServer',
        parameters: [$Request, $Response],
      }
    - {
        registeredBy: '$Fastify.{get,post,put,delete,patch,all,route,addHook}',
        parameters: [$Request, $Reply],
      }
    - {
        signature: '^(GET|POST|PUT|PATCH|DELETE|middleware)\(\w',
        file: '(^|/)(route|middleware)\.[jt]sx?$',
        parameters: [$WebRequest, input],
      }
    - { signature: '\(', directive: use server, parameters: [input] }
    - { signature: '^getServerSideProps\(', parameters: [$Context] }
    - { signature: '\(\{\}\)$', file: '(^|/)app/(.*/)?page\.[jt]sx?$', parameters: [input] }
    - { signature: '\((_?req|request|\{\}),(reply|rep)\b', parameters: [$Request, $Reply] }
    - {
        signature: '\((\w+,(?=.*,.*,))?(_?req|request|\{\}),(_?res|resp|response)\b',
        parameters: [$Request, $Response],
      }
    - { signature: '\(req[,)]', parameters: [$Request] }
    - { registeredBy: '$Fastify.register fastify-plugin', parameters: [$Fastify, trusted] }
    - { signature: '\(fastify[,)]', parameters: [$Fastify, trusted] }
    - { signature: '^fetch\(request[,)]', parameters: [$WebRequest] }
    - { signature: '\(ctx[,)]', imports: 'koa', parameters: [$Context] }
    - { registeredBy: '$Hono.{get,post,put,delete,patch,all,use}', parameters: [$HonoContext] }
    - { registeredBy: '$Sockets.on', when: { at: 0, matches: ^connection$ }, parameters: [$Socket] }
    - { registeredBy: '$Socket.{on,once}', parameters: [input] }
    - { registeredBy: '$Procedure.{query,mutation,subscription}', parameters: [$ProcedureCall] }
    - {
        registeredBy: '{,window.}addEventListener',
        when: { at: 0, matches: ^message$ },
        parameters: [$Message],
      }
    - {
        signature: '^(GET|POST|PUT|PATCH|DELETE|load|default)\(',
        file: '(^|/)\+(server|(page|layout)\.server)\.[jt]s$',
        parameters: [$WebEvent],
      }
    - { signature: '^(loader|action)\(', file: '(^|/)routes/', parameters: [$WebEvent] }
    - {
        signature: '^handler\(event[,)]',
        file: 'lambda|handler|function|(^|/)index\.\w+$',
        parameters: [input, trusted],
      }
    - {
        signature: '\((_\w*|parent|root|obj),(args|\{\})[,)]',
        imports: 'graphql|apollo',
        parameters: [trusted, input, trusted],
      }
    - {
        signature: '\((_\w*|parent|root|obj),(args|\{\})[,)]',
        file: 'resolver',
        parameters: [trusted, input, trusted],
      }
    - {
        registeredBy: '$Server.{RequestHandler,Handler} next.NextApiHandler',
        parameters: [$Request, $Response],
      }
    - { registeredBy: '@hapi/hapi.{server,Server}.route', parameters: [$Request] }

  parameters:
    input: '@nestjs/common.{Query,Body,UploadedFile,UploadedFiles} @nestjs/graphql.Args @nestjs/websockets.MessageBody'
    text: '@nestjs/common.{Param,Headers}'
    trusted: '@nestjs/common.Parse{Int,Float,Bool,UUID,Enum,Date}Pipe'
    $Request: '@nestjs/common.{Req,Request}'
    $Response: '@nestjs/common.{Res,Response}'

  sources:
    - names: $Request.{query,body,files,file,cookies,on,param} $WebRequest.json $Context.query
    - safe: text
      names: >-
        $Request.{params,headers,url,originalUrl,path,hostname,get,header} $WebRequest.{url,nextUrl,headers,cookies,text,formData}
        $Context.{params,headers,url,path,querystring} next/headers.{cookies,headers} next/navigation.{useSearchParams,useParams}
        $Location.{search,hash,href} document.{URL,documentURI,referrer}
    - {
        origin: local,
        safe: text,
        names: 'process.{argv,env,stdin} {readline,readline/promises}.createInterface.{question,on}',
      }
    - { origin: random, names: 'Math.random $Lodash.{random,sample}' }
    - names: $HonoContext.req.{json,valid} $ProcedureCall.input $Message.data h3.{readBody,getQuery} readBody getQuery
    - safe: text
      names: >-
        $HonoContext.req.{param,query,queries,header,text,parseBody,formData,url,path} $WebEvent.{url,params,cookies} $Message.origin
        $ClientRouter.{useSearchParams,useParams,useLocation} next/router.useRouter.{query,asPath} vue-router.useRoute.{query,params,hash} {h3.,}getRouterParam
    - names: $Request.{<each>,payload} formidable.{,formidable.,IncomingForm.}parse raw-body
    - {
        safe: text,
        names: '@angular/router.ActivatedRoute.{params,queryParams,paramMap,queryParamMap,fragment,snapshot}',
      }

  sinks:
    - {
        kind: sql,
        at: 0 0.sql 0.text,
        names: '$Sql.{query,execute,exec,run,all,get,each,prepare,raw,literal} *.{whereRaw,orderByRaw,havingRaw,joinRaw,$queryRawUnsafe,$executeRawUnsafe}',
      }
    - {
        kind: sql,
        confidence: 0.8,
        at: 0 0.sql 0.text,
        names: '*.{query,execute,raw}',
        when: { at: 0 0.sql 0.text, matches: '\b(select|insert|update|delete|where|drop|call|order by)\b' },
      }
    - {
        kind: sql,
        confidence: 0.8,
        names: '*.{exec,run,all,get,each,prepare,where}',
        when: { at: 0, matches: '^\s*(select|insert|update|delete|with|drop)\s' },
      }
    - kind: nosql
      confidence: 0.8
      look: query-object
      unless: { at: 0.where, is: given }
      names: '*.{findOne,findOneAndUpdate,findOneAndDelete,updateOne,updateMany,deleteOne,deleteMany,countDocuments}'
    - {
        kind: nosql,
        confidence: 0.8,
        look: query-object,
        names: '*.{find,aggregate}',
        unless: [{ at: 0.where, is: given }, { at: this, matches: '^\$list$' }],
      }
    - { kind: command, names: '$Shell.{exec,execSync} shelljs.exec execa.{execaCommand,execaCommandSync}' }
    - {
        kind: command,
        look: command-line,
        at: 0 1,
        names: '$Shell.{spawn,spawnSync,execFile,execFileSync,fork} execa execa.execa',
      }
    - {
        kind: command,
        look: deep,
        at: 1,
        names: '$Shell.{spawn,spawnSync,execFile,execFileSync}',
        when: { at: 2.shell, matches: '^(?!false$)' },
      }
    - {
        kind: code,
        names: '{,window.,global.,globalThis.}eval vm.{runInContext,runInNewContext,runInThisContext,Script,compileFunction} setTimeout setInterval',
      }
    - { kind: code, at: 0+, names: Function }
    - {
        kind: template,
        names: '{ejs,pug,mustache}.render {ejs,pug,handlebars}.compile nunjucks.renderString {$Lodash,dot}.template',
      }
    - { kind: ldap, at: 0 1.filter, names: 'ldapjs.createClient.search ldapts.Client.search' }
    - { kind: xpath, names: 'xpath.{select,select1,evaluate} document.evaluate' }
    - { kind: header, at: 0 1, names: '{$Response,$Reply}.{setHeader,set,header,append}' }
    - { kind: log, at: 0+, names: '$Logger.{log,info,warn,error,debug}' }
    - {
        kind: xss,
        names: '$Response.{send,write,end}',
        unless: [{ at: this, flag: not-html }, { at: 0, matches: '^\$Document$' }],
      }
    - { kind: xss, names: $Reply.send, when: { at: this, flag: html } }
    - {
        kind: xss,
        names: 'Response next/server.NextResponse',
        when: { at: 1.headers.Content-Type 1.headers.content-type, matches: html },
      }
    - {
        kind: xss,
        names: '*.{innerHTML=,outerHTML=} document.{write,writeln} {$,jQuery,jquery}.{html,append} *.bypassSecurityTrustHtml',
      }
    - { kind: xss, at: 1, names: '*.insertAdjacentHTML' }
    - { kind: xss, at: 0.dangerouslySetInnerHTML.__html, names: '*.<element>' }
    - kind: path
      names: $Fs.{readFile,writeFile,appendFile,unlink,rm,rmdir,mkdir,readdir,open,stat,access,exists,chmod}{,Sync} $Fs.{createReadStream,createWriteStream} $Fs.{remove,readJson,writeJson,outputFile,outputJson,ensureDir,emptyDir}{,Sync}
    - { kind: path, at: 0 1, names: '$Fs.{copyFile,rename,cp,symlink,copy,move}{,Sync}' }
    - { kind: path, names: '$Response.{sendFile,download}', unless: { at: 1.root 2.root, is: given } }
    - {
        kind: ssrf,
        at: 0 0.url 0.host 0.hostname,
        names: 'fetch node-fetch ky ofetch.ofetch undici.{fetch,request} axios got request $Http.{get,post,put,patch,delete,head,request} {http,https}.{get,request}',
      }
    - { kind: redirect, at: -1, names: '{$Response,$Reply,$Context}.redirect $Response.location' }
    - {
        kind: redirect,
        names: 'next/navigation.redirect {Response,next/server.NextResponse}.redirect $Location.{href=,assign,replace} {window,document}.location=',
      }
    - { kind: redirect, at: 1.Location 1.location, names: $Response.writeHead }
    - {
        kind: redirect,
        at: 1,
        names: '{$Response,$Reply}.{setHeader,set,header}',
        when: { at: 0, matches: ^location$ },
      }
    - {
        kind: deserialization,
        names: 'node-serialize.unserialize serialize-to-js.deserialize funcster.deepDeserialize',
      }
    - { kind: xxe, names: 'libxmljs{,2}.parseXml{,String}', when: { at: 1.noent, matches: ^true$ } }
    - {
        kind: prototype,
        confidence: 0.75,
        at: 1+,
        names: '$Lodash.{merge,mergeWith,defaultsDeep} lodash.merge lodash/merge',
      }
    - { kind: prototype, confidence: 0.75, at: 1, names: '$Lodash.{set,setWith} lodash/set' }
    - { kind: trust, at: 0 1, names: '$Session.{[]=,*=}' }
    - { kind: random, at: 1, names: '$Response.cookie $Reply.setCookie' }
    - {
        kind: cors,
        at: 1,
        names: '{$Response,$Reply}.{setHeader,set,header}',
        when: { at: 0, matches: ^access-control-allow-origin$ },
      }
    - {
        kind: sql,
        names: '$QueryBuilder.{select,addSelect,where,andWhere,orWhere,having,orderBy,addOrderBy,groupBy} drizzle-orm.sql.raw @prisma/client.Prisma.raw typeorm.{Repository,EntityManager}.query',
      }
    - { kind: xss, names: '$HonoContext.html hono/html.raw' }
    - { kind: xss, names: '$Context.body=', when: { at: 0, matches: '<\w' } }
    - { kind: ssrf, at: 0.baseURL 0.prefixUrl, names: '$Http.{create,extend}' }
    - { kind: ssrf, confidence: 0.8, names: '*.goto' }
    - { kind: redirect, names: $HonoContext.redirect }
    - { kind: redirect, at: 1, names: '@sveltejs/kit.redirect' }
    - { kind: sql, confidence: 0.8, names: '*.unsafe' }
    - { kind: code, confidence: 0.8, names: require import, when: { at: 0, is: remote } }

  flaws:
    - { kind: hash, names: 'crypto.{createHash,hash}', when: { at: 0, matches: '^(md[45]|sha-?1)$' } }
    - { kind: hash, names: 'md5 sha1 crypto-js.{MD5,SHA1}' }
    - {
        kind: cipher,
        names: 'crypto.create{Cipher,Decipher}iv',
        when: { at: 0, matches: '^(des|rc[24]|bf|blowfish)|ecb' },
      }
    - { kind: cipher, names: 'crypto.create{Cipher,Decipher} crypto-js.{DES,TripleDES,RC4}.encrypt' }
    - {
        kind: cookie,
        names: '$Response.cookie $Reply.setCookie',
        unless: [{ at: 2.secure, matches: ^true$ }, { at: 2 2.secure, is: unknown }],
      }
    - { kind: cookie, names: express-session, when: { at: 0.cookie.secure, matches: ^false$ } }
    - {
        kind: jwt,
        confidence: 0.75,
        names: 'jsonwebtoken.decode jose.decodeJwt',
        when: { at: 0, is: untrusted },
        unless: { at: 0, is: verified },
      }
    - { kind: jwt, names: jsonwebtoken.verify, when: { at: 2.algorithms.0 2.algorithms.1, matches: ^none$ } }
    - {
        kind: cors,
        names: '{$Response,$Reply}.{setHeader,set,header}',
        when: [{ at: 0, matches: ^access-control-allow-origin$ }, { at: 1, matches: '^\*$' }],
      }
    - { kind: cors, names: cors, unless: { at: 0, is: given } }
    - { kind: cors, names: cors, when: { at: 0.origin, matches: '^(\*|true)$' } }
    - { kind: secret, names: 'jsonwebtoken.{sign,verify} crypto.createHmac', when: { at: 1, is: constant } }

  flags:
    - {
        sets: not-html,
        names: '$Response.{type,contentType,set,header,setHeader,writeHead}',
        when:
          {
            at: 0 1 1.Content-Type 1.content-type,
            matches: '^(json|text|txt|text/(plain|csv|event-stream).*|application/(json|octet-stream|pdf|rss|atom).*)$',
          },
      }
    - { sets: html, names: '$Reply.{type,header}', when: { at: 0 1, matches: html } }

  sanitizers:
    - safe: [xss, text]
      names: badge-maker.makeBadge escape-html xss sanitize-html {he,html-entities}.{encode,escape} {validator,$Lodash,html-escaper}.escape {dompurify,isomorphic-dompurify,DOMPurify}.sanitize
    - {
        safe: [xss, header, log, redirect, ssrf, path, template, text],
        names: 'encodeURIComponent querystring.{escape,stringify}',
      }
    - { safe: [xss, header, log, text], names: encodeURI }
    - { safe: [log, header, code, text], names: JSON.stringify }
    - {
        safe: sql,
        names: '{mysql,mysql2,sqlstring,$Sql}.{escape,escapeId,format,escapeLiteral,escapeIdentifier} pg-format',
      }
    - { safe: nosql, names: 'mongo-sanitize mongoose.sanitizeFilter' }
    - { safe: command, names: 'shell-quote.quote shell-escape' }
    - { safe: path, names: 'path.{basename,extname} sanitize-filename' }
    - { safe: normalized, names: 'path.{resolve,normalize,join,relative}' }
    - { safe: text, names: 'decodeURI{,Component} unescape' }
    # Multer chooses these itself.
    - { safe: all, names: '$Request.file.{path,filename,destination,size}' }
    - { safe: [ssrf, redirect], names: 'URL.{pathname,search,hash}=' }
    - { safe: path, names: 'URL.{host,hostname}' }

  guards:
    - {
        safe: all,
        names: 'Number.{isInteger,isFinite,isSafeInteger} validator.{isInt,isNumeric,isAlpha,isAlphanumeric,isUUID,isMongoId} uuid.validate net.isIP',
      }
    - { safe: all, on: 'false', names: isNaN }
    - { safe: verified, on: return, names: 'jsonwebtoken.verify jose.jwtVerify' }

  behaviours:
    - does: clean
      names: >-
        Number{,.parseInt,.parseFloat} parseInt parseFloat Boolean BigInt Date isNaN Array.isArray Math.{floor,ceil,round,abs,min,max,trunc}
        {mongodb,mongoose.Types}.ObjectId {bcrypt,bcryptjs}.{hash,compare}{,Sync} jsonwebtoken.sign Object.create $Response.{json,render}
        *.{digest,toFixed,findById*,findByPk,findUnique*,findFirst*,findMany,findAll,findOneBy,create,insertOne,count,upsert,hget,hgetall,mget}
    - {
        does: same,
        names: 'Promise.{resolve,all} Object.{freeze,seal} util.promisify express-async-handler *.{trim,trimStart,trimEnd,toLowerCase,toUpperCase,finally}',
      }
    - { does: copy, names: structuredClone }
    - { does: find, names: '$list.{find,findLast}' }
    - { does: put-if-absent, names: '$Events.{on,once,addListener}' }
    - { does: emit, names: $Events.emit }
    - { does: invoke, at: 0 2+, names: setTimeout setInterval }
    - { does: text, names: String *.toString }
    - {
        does: derive,
        names: 'path.{join,resolve,normalize} Buffer.{from,concat} URL URLSearchParams url.parse $Lodash.{get,pick,omit,clone,cloneDeep,trim}',
      }
    - { does: derive, at: 0, names: URL }
    - { does: decode, names: 'decodeURI{,Component} unescape JSON.parse {querystring,qs}.parse he.decode' }
    - { does: exit, names: 'process.exit next/navigation.notFound $Context.throw' }
    - { does: host, names: '*.{host,hostname,origin}' }
    - { does: slice, names: '*.{slice,substring}' }
    - { does: format, names: util.format }
    - { does: join, at: 0 this, names: '*.join', when: { at: 0, is: given } }
    - { does: list, names: Set Array.from }
    - { does: list-of, names: Array.of }
    - { does: map, names: Map WeakMap Object.fromEntries }
    - { does: append, names: '*.push $list.add' }
    - { does: prepend, names: '*.unshift' }
    - { does: concatenate, names: '*.concat' }
    - { does: merge, names: Object.assign }
    - { does: clear, names: '*.clear' }
    - { does: shuffle, names: '$list.{sort,reverse,splice,fill}' }
    - { does: pop, names: '*.pop $map.delete' }
    - { does: shift, names: '*.shift' }
    - { does: get, names: '*.{get,at,getItem} Reflect.get' }
    - { does: put, names: '*.set' }
    - { does: keys, names: 'Object.{keys,getOwnPropertyNames} *.keys' }
    - { does: values, names: 'Object.values *.values' }
    - { does: entries, names: 'Object.entries *.entries' }
    - { does: length, names: '*.length' }
    - { does: transform, names: '*.{map,forEach}' }
    - { does: reduce, names: '*.{reduce,reduceRight}' }
    - { does: shape, names: 'zod.{,z.}{object,strictObject}' }
    - { does: validate, names: '{$Shape,$Text,$Harmless}.parse{,Async}' }
    - { does: validate-into-data, names: '{$Shape,$Text,$Harmless}.safeParse{,Async}' }
    - { does: select, names: '*.filter' }
    - { does: await, names: '*.then' }
    - { does: promise, names: Promise }
    - { does: contains, names: '*.{includes,has,hasOwnProperty} Object.hasOwn' }
    - { does: index-of, names: '*.indexOf' }
    - { does: starts-with, names: '*.startsWith' }
    - { does: replace-first, names: '*.replace' }
    - { does: replace, names: '*.replaceAll' }
    - { does: regex, names: RegExp }
    - { does: match, names: '$regex.{test,exec}' }
    - { does: match, at: 0 this, names: '*.match' }
    - { does: require, names: require import }
    - { does: same, at: 1, names: path.relative }
    - { does: folder, names: path.dirname }
    - { does: every, names: '*.every' }
    - { does: some, names: '*.some' }
    - { does: sender, names: $Message.origin }
    - { does: invoke, at: 0, names: 'react.{useMemo,useEffect,useLayoutEffect}' }
    - { does: same, names: 'react.{useCallback,memo,forwardRef}' }
    - { does: state, names: react.useState }
    - { does: shape, names: 'zod.{,z.}array joi.object $Procedure.input' }
    - { does: pattern, names: '$Text.{regex,pattern}' }
    - { does: validate, names: '$List.parse{,Async} $Shape.validateAsync' }
    - { does: validate-into-data, names: '$List.safeParse{,Async} $Shape.validate' }
    - { does: validated, names: $ProcedureCall.input }
    - { does: same, names: 'path.normalize $Fs.realpath{,Sync}' }
    - { does: same, names: path.resolve, unless: { at: 1, is: given } }
    - { does: ends-with, names: '*.endsWith' }
    - { does: assume, at: 0, names: 'assert assert.ok tiny-invariant invariant $Context.assert' }
