# Where data enters a TypeScript program with nothing to vouch for its type. type_evaporation_scan adds these to the
# models of javascript.yaml, whose sources count as well.
javascript:
  types:
    $Element: >-
      *.{getElementById,querySelector,closest,target,currentTarget,current} HTML{,Input,Select,TextArea,Option,Button}Element
    $Message: MessageEvent

  handlers:
    - { registeredBy: '*.addEventListener', when: { at: 0, matches: ^message$ }, parameters: [$Message] }
    - { signature: '^onmessage\(', parameters: [$Message] }

  sources:
    - { what: parsed JSON, names: JSON.parse }
    - { what: a JSON body, names: '*.json $WebRequest.json' }
    - { what: a response, names: '$Http.{,get.,post.,put.,patch.,delete.,request.}data' }
    - { what: browser storage, names: '{,window.}{local,session}Storage.getItem' }
    - { what: DOM input, names: '$Element.{value,textContent,innerText,dataset,getAttribute}' }
    - what: user input
      names: >-
        {URLSearchParams,URL.searchParams,FormData}.get {,window.}prompt $Location.{hash,search}
        {$ClientRouter,next/navigation}.{useSearchParams,useParams}
    - { what: a message, names: $Message.data }
