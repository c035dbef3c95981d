# Data is not followed through Rust. These are the sinks that unified_sink_detect lists.
rust:
  sinks:
    - { kind: sql, names: 'sqlx.{query,query_as,query_scalar,raw_sql} diesel.sql_query' }
    - {
        kind: sql,
        confidence: 0.75,
        names: '*.{execute,execute_batch,batch_execute,prepare,query_row,query_one,simple_query}',
      }
    - { kind: command, names: '{std,tokio}.process.Command.new' }
    - kind: path
      names: '{std,tokio}.fs.{File.open,File.create,read,read_to_string,write,remove_file,remove_dir_all,create_dir_all,copy,rename,read_dir}'
    - {
        kind: ssrf,
        names: 'reqwest.{,blocking.}get reqwest.{,blocking.}Client.new.{get,post} ureq.{get,post} std.net.TcpStream.connect',
      }
    - {
        kind: xss,
        names: '{axum.response,warp.reply}.{Html,html} maud.PreEscaped rocket.response.content.RawHtml',
      }
    - { kind: redirect, names: '{axum,rocket}.response.Redirect.{to,temporary,permanent}' }
    - { kind: template, names: 'tera.Tera.one_off *.render_str' }
    - { kind: deserialization, confidence: 0.7, names: 'serde_pickle.{from_slice,from_reader}' }
  flaws:
    - { kind: hash, names: 'md5.{compute,Md5.new,Md5.digest} sha1.Sha1.{new,digest}' }
