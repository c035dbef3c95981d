# Models of Python's library and of common packages. docs/security-models.md explains the format.
python:
  types:
    $flask.Request: request {flask,quart}.{request,Request} flask.{globals.request,wrappers.Request} werkzeug.{,wrappers.}Request
    $django.Request: django.http.{,request.}HttpRequest django.core.handlers.wsgi.WSGIRequest rest_framework.request.Request $django.View.request
    $django.View: >-
      django.views.{,generic.,generic.{base,edit,list,detail}.}{View,TemplateView,ListView,DetailView,FormView,CreateView,UpdateView,DeleteView,RedirectView}
      rest_framework.{views.APIView,viewsets.{,Model,Generic,ReadOnlyModel}ViewSet,generics.{Generic,List,Create,Retrieve,ListCreate}APIView}
    $starlette.Request: '{fastapi,fastapi.requests,starlette.requests}.Request {fastapi,starlette.websockets}.WebSocket aiohttp.web.Request'
    $tornado.Handler: tornado.web.RequestHandler
    $http.Handler: http.server.{Base,Simple}HTTPRequestHandler
    $Session: '{flask,quart}.session ${flask,django,starlette}.Request.session'
    $Response: >-
      flask.{make_response,Response,jsonify,redirect} werkzeug.wrappers.Response django.http.{HttpResponse,JsonResponse,HttpResponseRedirect}
      django.shortcuts.{render,redirect} {fastapi,fastapi.responses,starlette.responses}.{,HTML,JSON,PlainText,Redirect}Response
    $Headers: $Response.headers
    $Db: >-
      {sqlite3,psycopg,psycopg2,pymysql,MySQLdb,mysql.connector,pyodbc,cx_Oracle,oracledb,pymssql,asyncpg,aiosqlite,duckdb}.{connect,Connection,Cursor}
      django.db.connection sqlalchemy.{create_engine,orm.Session,orm.sessionmaker.(),ext.asyncio.AsyncSession} sqlmodel.Session
      flask_sqlalchemy.SQLAlchemy.{session,engine} asyncpg.create_pool $Db.{connect,begin,acquire,connection} *.cursor
    $Mongo: '{pymongo.MongoClient,motor.motor_asyncio.AsyncIOMotorClient,flask_pymongo.PyMongo} $Mongo.{[],db,get_database,get_collection}'
    $Path: pathlib.{,Pure,Posix,Windows}Path $Path.{joinpath,resolve,absolute,expanduser,parent,with_name,with_suffix,cwd,home}
    $Http: requests httpx requests.{Session,session} httpx.{,Async}Client aiohttp.ClientSession
    $Logger: logging logging.{getLogger,Logger} loguru.logger flask.{Flask,current_app}.logger $Logger.{getLogger,Logger}
    $Random: random random.Random $Random.Random numpy.random
    $Config: configparser.{,Raw,Safe}ConfigParser
    $Ldap: ldap.initialize ldap3.Connection
    $Jinja: jinja2.Environment flask.{Flask,current_app}.jinja_env
    $Arguments: argparse.ArgumentParser optparse.OptionParser
    $regex: re.Pattern
    $Harmless: >-
      {django.forms,rest_framework.serializers}.{Integer,Float,Decimal,Boolean,Date,DateTime,Time,Duration,UUID,Slug,Choice,TypedChoice,MultipleChoice,ModelChoice,GenericIPAddress,IPAddress,PrimaryKeyRelated}Field
      marshmallow.fields.{Int,Integer,Float,Decimal,Bool,Boolean,UUID,Date,DateTime,Enum}
    $Text: '{django.forms,rest_framework.serializers}.{Char,URL,Email}Field marshmallow.fields.{Str,String,Email,Url}'
    $wtforms.Field: wtforms.{,fields.}{String,TextArea,Password,Hidden,Search,URL,Email,File}Field flask_wtf.file.FileField
    $Upload: ${flask.Request.files,django.Request.FILES}.[] $Upload.{stream,file}

  requestState: '{flask,quart}.g ${flask,django}.Request $starlette.Request.state $Session'

  handlers:
    - {
        decoratedBy: '*.{get,post,put,delete,patch,api_route}',
        when: { at: response_class, matches: HTMLResponse$ },
        parameters: [input],
        returns: xss,
      }
    - {
        decoratedBy: '*.{route,get,post,put,delete,patch,api_route,websocket}',
        imports: '^(fastapi|starlette|ninja)',
        parameters: [input],
      }
    - {
        decoratedBy: '*.{route,get,post,put,delete,patch}',
        imports: '^(flask|quart|bottle)',
        parameters: [input],
        returns: xss,
      }
    - { decoratedBy: '*.route', parameters: [input], returns: xss }
    - {
        signature: '^(get|post|put|patch|delete|dispatch_request)\(',
        imports: '^flask(\.views|_rest)',
        parameters: [input],
        returns: xss,
      }
    - { registeredBy: '*.add_url_rule', parameters: [input], returns: xss }
    - { registeredBy: '*.add_api_route', parameters: [input] }
    - {
        registeredBy: 'django.urls.{path,re_path} django.conf.urls.url',
        parameters: [$django.Request, input],
      }
    - {
        signature: '^(get|post|put|patch|delete|list|create|retrieve|update|destroy)\(request\b',
        imports: '^(django|rest_framework)',
        parameters: [$django.Request, input],
      }
    - { signature: '^[^_]\w*\(request\b', file: '(^|/)views(\.py|/)', parameters: [$django.Request] }
    - { signature: '\(request\b', imports: '^(starlette|aiohttp)', parameters: [$starlette.Request] }
    - { signature: '\(request\b', imports: '^flask', parameters: [$flask.Request] }
    - { signature: '\(request\b', parameters: [$django.Request] }
    - { decoratedBy: 'click.{command,option,argument}', parameters: [arguments, arguments, arguments] }
    - { decoratedBy: '*.{errorhandler,app_errorhandler,before_request,before_app_request}', returns: xss }
    - { signature: '^(lambda_)?handler\(event,_?context\)', parameters: [input, trusted] }
    - { signature: '^(resolve_\w+|mutate)\((\w+,)?info\b', parameters: [trusted, input] }
    - { decoratedBy: 'strawberry.{field,mutation}', parameters: [input] }
    - { decoratedBy: '*.{on,event}', imports: 'socketio', parameters: [input] }
    - { decoratedBy: 'rest_framework.decorators.{api_view,action}', parameters: [$django.Request, input] }
    - { signature: '^(form_valid\(form|perform_(create|update)\(serializer)\)', parameters: [input] }

  parameters:
    input: fastapi.{Query,Path,Body,Form,Header,Cookie,File}
    dependency: fastapi.{Depends,Security}

  sources:
    - safe: text
      names: >-
        $flask.Request.{args,form,values,cookies,headers,files,data,get_data,stream,query_string,path,full_path,url,base_url,referrer,user_agent,view_args,authorization}
        $django.Request.{GET,POST,COOKIES,META,FILES,headers,body,path,path_info,get_full_path,query_params,read}
        $starlette.Request.{query_params,path_params,headers,cookies,body,form,stream,query,match_info,post,text,receive_text}
        $tornado.Handler.{get_argument,get_arguments,get_query_argument,get_body_argument,get_cookie,request}
        $http.Handler.{path,headers,rfile} $django.View.kwargs $flask.Request.{GET,POST} $django.Request.{args,form}
    - names: $flask.Request.{json,get_json} $django.Request.{data,json} $starlette.Request.{json,receive_json}
    - origin: local
      safe: text
      names: input raw_input sys.{argv,stdin} os.{environ,getenv,environb} fileinput.input $Arguments.{parse_args,parse_known_args}
    - origin: random
      names: $Random.{random,randint,randrange,choice,choices,sample,uniform,getrandbits,randbytes,gauss,normalvariate,triangular,rand,bytes}
    - safe: text
      names: >-
        $wtforms.Field.data {flask_restful,flask_restx}.reqparse.RequestParser.parse_args
        bottle.request.{query,forms,params,cookies,headers,files,body,GET,POST} $starlette.Request.{url,receive_bytes,rel_url}
    - names: bottle.request.json

  sinks:
    - kind: sql
      at: 0 sql query operation statement
      names: >-
        $Db.{execute,executemany,executescript,exec,exec_driver_sql,fetch,fetchrow,fetchval,mogrify,copy_expert}
        sqlalchemy.{,sql.,sql.expression.}{text,literal_column} flask_sqlalchemy.SQLAlchemy.text sqlmodel.text
        pandas.{read_sql,read_sql_query} django.db.models.expressions.RawSQL
    - { kind: sql, confidence: 0.8, at: 0 sql query, names: '*.{execute,executemany,executescript,raw}' }
    - { kind: sql, confidence: 0.8, look: deep, at: where select tables order_by, names: '*.extra' }
    - {
        kind: sql,
        confidence: 0.8,
        at: 0 query,
        names: '*.{query,fetch,fetchrow,fetch_all,fetch_one}',
        when: { at: 0 query, matches: '^\s*(select|insert|update|delete|with)\b' },
      }
    - kind: nosql
      look: query-object
      at: 0 filter
      names: '*.{find_one,find_one_and_update,find_one_and_delete,update_one,update_many,delete_one,delete_many,count_documents}'
    - {
        kind: nosql,
        look: query-object,
        at: 0 filter,
        names: '*.{find,aggregate}',
        when: { at: 0 filter, matches: '^\$(map|list)$' },
      }
    - kind: command
      at: 0 cmd command
      names: os.{system,popen} subprocess.{getoutput,getstatusoutput} asyncio.create_subprocess_shell pexpect.{run,spawn} *.exec_command
    - {
        kind: command,
        look: command-line,
        at: 0 args,
        names: 'subprocess.{run,call,check_call,check_output,Popen}',
      }
    - {
        kind: command,
        look: command-line,
        at: 0+,
        names: 'os.{execl,execlp,execv,execvp,execve} asyncio.create_subprocess_exec',
      }
    - { kind: code, names: '{,builtins.}{eval,exec,compile} runpy.run_path' }
    - {
        kind: template,
        at: 0 source,
        names: '{flask,quart}.render_template_string {jinja2,mako.template,django.template,tornado.template}.Template $Jinja.from_string',
      }
    - { kind: ldap, at: 0 1 search_base search_filter, names: $Ldap.search }
    - { kind: ldap, at: 0 2 base filterstr, names: '*.{search_s,search_st,search_ext_s}' }
    - { kind: xpath, names: 'lxml.etree.{XPath,ETXPath} *.{xpath,xpathEval,iterfind,findtext}' }
    - { kind: xpath, names: '*.{find,findall}', when: { at: 0, matches: '^[./]*/?\w*.*\[@?\w+' } }
    - { kind: xpath, at: 1 path, names: 'elementpath.{select,iter_select}' }
    - {
        kind: header,
        at: 0 1,
        names: '$Headers.{[]=,add,set,append} $Response.[]= $tornado.Handler.{set_header,add_header} $http.Handler.send_header',
      }
    - { kind: header, look: deep, at: 0.1 0.2 2 headers, names: 'flask.{make_response,Response}' }
    - { kind: log, at: 0+, names: '$Logger.{debug,info,warning,warn,error,exception,critical,log}' }
    - kind: xss
      at: 0 0.0 content response text
      unless: { at: mimetype content_type media_type, matches: '^(?!text/html|.*xml)' }
      names: >-
        flask.{make_response,Response} werkzeug.wrappers.Response django.http.HttpResponse{,BadRequest,NotFound,Forbidden}
        {fastapi.responses,starlette.responses}.HTMLResponse {flask,markupsafe,jinja2}.Markup django.utils.safestring.{mark_safe,SafeString}
        django.utils.html.format_html $http.Handler.wfile.write $Response.{write,set_data}
    - {
        kind: xss,
        at: 0 content text,
        names: '{fastapi,fastapi.responses,starlette.responses,aiohttp.web}.Response',
        when: { at: media_type content_type, matches: html },
      }
    - kind: path
      at: 0 file path filename path_or_file
      names: >-
        open {builtins,io,codecs,os,bz2,tarfile,aiofiles}.open shutil.rmtree {flask,quart}.{send_file,send_from_directory}
        os.{remove,unlink,rmdir,removedirs,mkdir,makedirs,listdir,scandir,walk,chmod,chown,stat} os.path.{exists,isfile,isdir,getsize}
        {fastapi.responses,starlette.responses,aiohttp.web}.FileResponse
    - {
        kind: path,
        at: 0 1,
        names: 'shutil.{copy,copy2,copyfile,copytree,move} os.{rename,replace,symlink,link}',
      }
    - {
        kind: path,
        at: this,
        names: '$Path.{open,read_text,read_bytes,write_text,write_bytes,unlink,rmdir,mkdir,touch,iterdir,glob,exists,is_file,is_dir,stat,rename,chmod}',
      }
    - { kind: path, confidence: 0.8, names: '*.save', when: { at: this, is: untrusted } }
    - {
        kind: ssrf,
        at: 0 url,
        names: '$Http.{get,post,put,patch,delete,head,options} urllib.request.{urlopen,urlretrieve,Request} http.client.HTTP{,S}Connection',
      }
    - { kind: ssrf, at: 1 url, names: '$Http.{request,stream} urllib3.{,PoolManager.}request' }
    - kind: redirect
      at: 0 location url to
      names: >-
        {flask,quart,werkzeug.utils,django.shortcuts}.redirect django.http.HttpResponse{,Permanent}Redirect
        {fastapi.responses,starlette.responses}.RedirectResponse aiohttp.web.HTTPFound $tornado.Handler.redirect
    - {
        kind: redirect,
        at: 1,
        names: '$Headers.{[]=,add,set} $Response.[]=',
        when: { at: 0, matches: ^location$ },
      }
    - kind: deserialization
      names: '{pickle,cPickle,_pickle,dill,cloudpickle,marshal}.{load,loads,Unpickler} jsonpickle.decode yaml.unsafe_load{,_all} pandas.read_pickle joblib.load'
    - {
        kind: deserialization,
        at: 0 stream,
        names: 'yaml.load{,_all}',
        unless: { at: 1 Loader, matches: '\bC?(Safe|Base)Loader$' },
      }
    - {
        kind: xxe,
        names: 'xml.dom.{minidom,pulldom}.parse{,String} lxml.etree.{parse,fromstring,XML}',
        when: { at: 1 parser, flag: entities },
      }
    - { kind: xxe, names: 'xml.sax.make_parser.{parse,feed}', when: { at: this, flag: entities } }
    - { kind: trust, at: 0 1, names: '$Session.[]=' }
    - { kind: random, at: 1 value, names: '*.set_cookie $Session.[]=' }
    - {
        kind: cors,
        at: 1,
        names: '$Headers.{[]=,add,set} $Response.[]=',
        when: { at: 0, matches: ^access-control-allow-origin$ },
      }
    - { kind: sql, names: 'psycopg{,2}.sql.SQL' }
    - { kind: ssrf, at: base_url, names: 'httpx.{,Async}Client aiohttp.ClientSession' }
    - {
        kind: path,
        at: 0 file,
        names: 'zipfile.ZipFile gzip.open pandas.read_{csv,json,excel}',
        unless: { at: 0, matches: '^\$Upload$|UploadFile' },
      }
    - { kind: code, confidence: 0.8, names: importlib.import_module __import__, when: { at: 0, is: remote } }
    - { kind: xss, names: '$tornado.Handler.{write,finish}', unless: { at: this, flag: not-html } }

  flaws:
    - { kind: hash, names: 'hashlib.{md5,sha1}', unless: { at: usedforsecurity, matches: ^false$ } }
    - {
        kind: hash,
        names: hashlib.new,
        when: { at: 0 name, matches: '^(md[245]|sha-?1?)$' },
        unless: { at: usedforsecurity, matches: ^false$ },
      }
    - {
        kind: hash,
        names: '{Crypto,Cryptodome}.Hash.{MD2,MD4,MD5,SHA,SHA1}.new cryptography.hazmat.primitives.hashes.{MD5,SHA1}',
      }
    - kind: cipher
      names: >-
        {Crypto,Cryptodome}.Cipher.{DES,DES3,ARC2,ARC4,Blowfish}.new
        cryptography.hazmat.{primitives,decrepit}.ciphers.{algorithms.{TripleDES,ARC4,Blowfish,IDEA,CAST5},modes.ECB}
    - { kind: cipher, names: '{Crypto,Cryptodome}.Cipher.AES.new', when: { at: 1 mode, matches: MODE_ECB$ } }
    - {
        kind: cookie,
        names: '*.{set_cookie,set_signed_cookie}',
        when: { at: 1 value, is: given },
        unless: [{ at: secure, matches: ^true$ }, { at: secure, is: unknown }],
      }
    - {
        kind: jwt,
        names: '{jwt,jose.jwt}.decode',
        when: { at: verify options.verify_signature, matches: ^false$ },
      }
    - { kind: jwt, names: '{jwt,jose.jwt}.decode', when: { at: algorithms.0 algorithms.1, matches: ^none$ } }
    - { kind: jwt, names: jose.jwt.get_unverified_claims }
    - {
        kind: cors,
        names: '$Headers.{[]=,add,set} $Response.[]=',
        when: [{ at: 0, matches: ^access-control-allow-origin$ }, { at: 1, matches: '^\*$' }],
      }
    - { kind: cors, names: 'flask_cors.{CORS,cross_origin}', unless: { at: origins resources, is: given } }
    - {
        kind: cors,
        names: 'flask_cors.{CORS,cross_origin} *.add_middleware',
        when: { at: origins origins.0 allow_origins.0, matches: '^\*$' },
      }
    - { kind: secret, names: '{jwt,jose.jwt}.{encode,decode}', when: { at: 1 key, is: constant } }

  flags:
    - { sets: swallows-errors, on: result, names: contextlib.suppress }
    - {
        sets: entities,
        names: '*.setFeature',
        when:
          [
            { at: 0, matches: 'feature_external_[gp]es|external-(general|parameter)' },
            { at: 1, matches: ^(true|1)$ },
          ],
      }
    # lxml has left external entities alone by default since version 5.
    - {
        sets: entities,
        on: result,
        names: lxml.etree.XMLParser,
        when: { at: resolve_entities, matches: ^true$ },
      }
    # The task is given to its function as the first argument.
    - {
        sets: passes-itself,
        on: result,
        names: 'celery.shared_task *.task',
        when: { at: bind, matches: ^true$ },
      }
    - {
        sets: not-html,
        names: $tornado.Handler.set_header,
        when: { at: 1, matches: 'json|text/(plain|csv)' },
      }

  sanitizers:
    - {
        safe: [xss, text],
        names: '{html,cgi,markupsafe,flask,jinja2,xml.sax.saxutils,django.utils.html}.escape tornado.escape.xhtml_escape django.utils.html.{conditional_escape,strip_tags} {bleach,nh3}.clean jinja2.utils.htmlsafe_json_dumps',
      }
    - { safe: [log, header], names: json.dumps }
    - { safe: [log, header], names: repr ascii }
    - { safe: all, names: ord }
    - { safe: command, names: '{shlex,pipes}.{quote,join}' }
    - {
        safe: path,
        names: 'os.path.basename werkzeug.{,utils.}secure_filename {flask,werkzeug.utils,werkzeug.security,django.utils._os}.safe_join',
      }
    - { safe: normalized, names: 'os.path.{realpath,abspath,normpath,relpath} {*,$Path}.resolve' }
    - {
        safe: [xss, header, log, redirect, ssrf, command, sql, xpath, ldap, template],
        names: 'urllib.parse.{quote,quote_plus,urlencode}',
      }
    - {
        safe: ldap,
        names: '{ldap.filter,ldap3.utils.conv}.escape_filter_chars ldap.dn.escape_dn_chars ldap3.utils.dn.escape_rdn',
      }
    - { safe: sql, names: '*.escape_string psycopg{,2}.sql.{Identifier,Literal}' }
    - { safe: text, names: 'urllib.parse.unquote{,_plus} html.unescape' }
    - { safe: path, names: '$Path.{name,stem,suffix}' }

  guards:
    - { safe: all, at: this, names: '*.{isdigit,isdecimal,isnumeric,isalnum,isalpha,isidentifier}' }
    - { safe: all, names: isinstance, when: { at: 1 1.0, matches: '^(int|float|bool)$' } }
    - { safe: text, names: isinstance, when: { at: 1, matches: ^str$ } }
    - { safe: all, on: return, names: 'int float uuid.UUID ipaddress.ip_address' }
    - { safe: redirect, at: 0 url, names: 'django.utils.http.{url_has_allowed_host_and_scheme,is_safe_url}' }
    - { safe: path, at: this, on: return, names: $Path.relative_to }

  behaviours:
    - does: clean
      names: >-
        int float bool hash id abs round range type isinstance hasattr callable print sum uuid.UUID decimal.Decimal ipaddress.ip_address
        datetime.{datetime,date}.{strptime,fromisoformat} hashlib.{sha256,sha384,sha512,md5,sha1,new,pbkdf2_hmac} werkzeug.security.generate_password_hash
        {flask,quart}.{jsonify,render_template,url_for,flash} django.{shortcuts.{render,get_object_or_404},urls.reverse,http.JsonResponse,template.loader.render_to_string}
        {fastapi.responses,starlette.responses}.JSONResponse $Arguments.add_argument
        *.{hexdigest,digest,count,render,TemplateResponse,filter,filter_by,exclude,get_or_create,get_or_404,create,where,paginate,startswith}
    - {
        does: same,
        names: 'iter reversed sorted os.fspath asyncio.{run,create_task,ensure_future,wait_for} functools.wraps.()',
      }
    - { does: same, at: 1, names: typing.cast }
    - {
        does: same,
        names: '*.{strip,lstrip,rstrip,lower,upper,casefold,encode,decode,result,to_dict,dict,model_dump}',
      }
    - { does: copy, names: copy.deepcopy }
    - { does: shallow-copy, names: copy.copy *.copy }
    - { does: decode, names: chr }
    - { does: text, names: str *.getvalue }
    - {
        does: derive,
        names: 'os.path.join $Path.joinpath pathlib.Path base64.{,urlsafe_}b64{en,de}code urllib.parse.{urlparse,urlsplit,urljoin}',
      }
    - {
        does: decode,
        names: 'urllib.parse.unquote{,_plus} html.unescape json.{load,loads} ast.literal_eval yaml.safe_load',
      }
    - { does: exit, names: 'sys.exit exit quit os._exit {flask,quart}.abort' }
    - { does: host, names: '*.{netloc,hostname}' }
    - { does: route-path, names: $flask.Request.path }
    - { does: format, names: '*.format' }
    - { does: join, names: '*.join' }
    - { does: builder, names: 'io.{StringIO,BytesIO}' }
    - { does: write, names: 'io.{StringIO,BytesIO}.write', at: this 0 }
    - { does: list, names: list tuple set frozenset collections.deque }
    - { does: list-of, names: asyncio.gather }
    - { does: map, names: dict collections.OrderedDict }
    - { does: map-with-default, names: collections.defaultdict }
    - { does: append, names: '*.{append,put,put_nowait} $list.add' }
    - { does: prepend, names: '*.appendleft' }
    - { does: insert, names: $list.insert }
    - { does: extend, names: '*.extend $list.update' }
    - { does: merge, names: $map.update }
    - { does: clear, names: '*.clear' }
    - { does: shuffle, names: '$list.{sort,reverse,remove}' }
    - { does: pop, names: '*.pop' }
    - { does: shift, names: '*.popleft' }
    - { does: get, names: '*.{get,getlist,get_all,get_nowait}' }
    - { does: get-nested, names: $Config.get }
    - { does: put, names: $Config.set }
    - { does: put-if-absent, names: '*.setdefault' }
    - { does: element, names: next min max }
    - { does: keys, names: '*.keys' }
    - { does: values, names: $map.values }
    - { does: entries, names: '*.items' }
    - { does: enumerate, names: enumerate }
    - { does: zip, names: zip }
    - { does: length, names: len }
    - { does: transform, at: 1 0, names: map }
    - { does: reduce, at: 1 0 2, names: functools.reduce }
    - { does: select, at: 1 0, names: filter }
    - { does: invoke, names: asyncio.to_thread }
    - { does: invoke, at: 0+, names: '*.{submit,add_task}' }
    - { does: invoke, at: 1+, names: '*.run_in_executor' }
    - { does: invoke, at: target, names: threading.Thread multiprocessing.Process }
    - { does: bind, names: functools.partial }
    - { does: index-of, names: '*.find' }
    - { does: starts-with, names: '$Path.is_relative_to' }
    - { does: starts-with, names: '*.startswith' }
    - { does: replace, names: '*.replace' }
    - { does: replace-matches, at: 2 0 1, names: re.sub }
    - { does: replace-matches, at: 1 this 0, names: $regex.sub }
    - { does: regex, names: re.compile }
    - { does: match, names: re.search $regex.search }
    - { does: match-start, names: re.match $regex.match }
    - { does: match-whole, names: re.fullmatch $regex.fullmatch }
    - { does: super, names: super }
    - { does: get-attribute, names: getattr }
    - { does: set-attribute, names: setattr }
    - { does: clean, names: '*.{get,getlist}', when: { at: type, matches: '^(int|float|bool|uuid.UUID)$' } }
    - { does: same, at: 0 path, names: os.path.relpath }
    - { does: folder, names: 'os.path.{commonpath,commonprefix,dirname} *.{parent,parents}' }
    - { does: every, names: all }
    - { does: some, names: any }
    - { does: validated, names: '*.{cleaned_data,validated_data}' }
    - { does: invoke, names: '*.{delay,apply_async,__wrapped__}' }
    - { does: validated, at: this 0, names: marshmallow.Schema.load }
    - { does: same, names: 'os.path.{realpath,abspath,normpath} $Path.resolve' }
    - { does: same, at: 1, names: urllib.parse.urljoin, when: { at: 1, is: untrusted } }
    - { does: ends-with, names: '*.endswith' }
    - { does: list-of, at: default, names: contextvars.ContextVar }
    - { does: append, names: $list.set }
