import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.util.List;
import java.util.regex.Pattern;
import javax.lang.model.element.*;
import javax.tools.*;

/** For each name in the files given, prints its file and offset, then those of its declaration if that is among them. */
public class Definitions {
  static Trees trees;

  static long endOf(CompilationUnitTree unit, Tree tree) {
    return tree == null ? -1 : trees.getSourcePositions().getEndPosition(unit, tree);
  }

  static String locate(Element element) throws Exception {
    if (element.getKind() == ElementKind.CONSTRUCTOR) element = element.getEnclosingElement();
    TreePath path = trees.getPath(element);
    if (path == null || element.getKind() == ElementKind.PACKAGE) return "";
    CompilationUnitTree unit = path.getCompilationUnit();
    Tree tree = path.getLeaf();
    Tree before = null;
    if (tree instanceof ClassTree type) before = type.getModifiers();
    if (tree instanceof MethodTree method) before = method.getReturnType();
    if (tree instanceof VariableTree variable) before = variable.getModifiers();
    long from = Math.max(trees.getSourcePositions().getStartPosition(unit, tree), endOf(unit, before));
    var name = Pattern.compile("\\b" + Pattern.quote(element.getSimpleName().toString()) + "\\b")
        .matcher(unit.getSourceFile().getCharContent(true));
    return from >= 0 && name.find((int) from) ? unit.getSourceFile().getName() + "\t" + name.start() : "";
  }

  public static void main(String[] files) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var sources = compiler.getStandardFileManager(null, null, null).getJavaFileObjects(files);
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, null, diagnostic -> {}, options, null, sources);
    trees = Trees.instance(task);
    var units = task.parse();
    task.analyze();
    StringBuilder output = new StringBuilder();
    for (CompilationUnitTree unit : units) {
      new TreePathScanner<Void, Void>() {
        @Override
        public Void scan(Tree tree, Void unused) {
          Name name = null;
          if (tree instanceof IdentifierTree identifier) name = identifier.getName();
          if (tree instanceof MemberSelectTree member) name = member.getIdentifier();
          if (tree instanceof MemberReferenceTree reference) name = reference.getName();
          Element element = name == null ? null : trees.getElement(new TreePath(getCurrentPath(), tree));
          if (element != null) print(endOf(unit, tree) - name.length(), element);
          return super.scan(tree, unused);
        }

        void print(long offset, Element element) {
          try {
            output.append(unit.getSourceFile().getName() + "\t" + offset + "\t" + locate(element) + "\n");
          } catch (Exception error) {
            throw new RuntimeException(error);
          }
        }
      }.scan(new TreePath(unit), null);
    }
    System.out.print(output);
  }
}
